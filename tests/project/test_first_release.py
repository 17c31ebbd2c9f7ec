"""A project that release 0.1 really made: its code comes from this repository's history."""

import shutil

import pytest

from tagloom import Tagger
from tagloom.core.files import read_json
from tagloom.evaluation.review.findings import load_findings
from tagloom.project.params import read_yaml
from tagloom.project.tools import git
from tagloom.text.store import load_documents
from tests.projects import first_lines, released, set_params, tagloom


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    home = tmp_path_factory.mktemp("old")
    code = released("5fa7f7f", "0.1.0", home)
    corpora = ["--train", first_lines("reports.jsonl", 30, home)]
    corpora += ["--other", first_lines("maintenance.jsonl", 20, home)]
    tagloom("init", "project", *corpora, cwd=home, PYTHONPATH=code)
    root = home / "project"
    set_params(root, run=[], crf={"learner": "ap"})
    outcome = root / "src/tagloom/workspace/outcome.py"
    outcome.write_text(outcome.read_text().replace("The full report", "Our own report"))
    tagloom("run", cwd=root, PYTHONPATH=code)
    assert (root / "out/predictions/crf").is_dir()
    return root


def test_its_models_and_review_list_open(old, tmp_path):
    root = old
    best = read_json(root / "reports/summary.json")["sharing"]["a"]["best"]
    expected = load_documents(root / "out/sharing/train/a" / best / "test.jsonl")
    found = Tagger.load(root / "out/model").tag_many(each.text for each in expected)
    assert any(found)
    assert found == [list(each.spans) for each in expected]
    assert load_findings(root / "reports/review")[0].context
    copy = shutil.copytree(root, tmp_path / "project", copy_function=shutil.copyfile)
    assert "Correct them" in tagloom("review", "export", tmp_path / "todo.jsonl", cwd=copy)


def test_an_update_keeps_settings_data_edits_and_scores(old, tmp_path):
    root = shutil.copytree(old, tmp_path / "project", copy_function=shutil.copyfile)
    (root / "stages/mine.py").write_text("mine")
    kept = {path: path.read_bytes() for path in (root / "data").rglob("*") if path.is_file()}
    settings = read_yaml(root / "params.yaml")
    del settings["folds"]
    summary = read_json(root / "reports/summary.json")

    said = tagloom("init", "--update", cwd=root)
    edit = "set-aside/src/tagloom/workspace/outcome.py"
    assert said.count("You had edited") == 1
    assert f"your version is now {edit}" in said
    assert "Our own report" in (root / edit).read_text()
    assert not (root / "src").exists()
    assert [path.name for path in (root / "stages").iterdir()] == ["mine.py"]
    assert "up to date" in tagloom("init", "--update", cwd=root)

    assert "Your version" not in tagloom("run", cwd=root)
    assert {path: path.read_bytes() for path in kept} == kept
    assert read_yaml(root / "params.yaml") == settings
    now = read_json(root / "reports/summary.json")
    # The same text is tested, though today's CRF reads it a little differently.
    for name in ("org", "trans", "trans_plus", "concat"):
        then, today = summary["sharing"]["a"][name], now["sharing"]["a"][name]
        assert today["scores"][0]["gold"] == now["crf"]["scores"][0]["gold"] == then["gold"]
        assert today["f1"] > then["f1"] - 0.1
    assert load_findings(root / "reports/review")
    assert "reports/versions.json" in git(root, "status", "--porcelain", "-uall")
    tagloom("clean", "--yes", cwd=root)
    assert not (root / "out/predictions/crf").exists()
