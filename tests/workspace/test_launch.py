"""One real project, CRF-only with sharing, from `tagloom init` to a clone that pulls it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tagloom import Tagger, TagloomError
from tagloom.corpus.store import load_documents
from tagloom.files import read_json, write_json
from tagloom.workspace.code import template_folder
from tagloom.workspace.launch import find_project
from tagloom.workspace.project_params import edited
from tagloom.workspace.tools import dvc, git


def tagloom(*arguments, cwd):
    """As a user with no git identity, whose `python` is not Tagloom's."""
    path = os.pathsep.join([str(Path(shutil.which("git")).parent), os.defpath])
    bare = {"PATH": path, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = [sys.executable, "-m", "tagloom", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=os.environ | bare, capture_output=True, text=True)


def succeeded(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    home = tmp_path_factory.mktemp("launch")
    for name, count in (("reports.jsonl", 30), ("maintenance.jsonl", 20)):
        lines = (template_folder() / "data" / name).read_bytes().splitlines(keepends=True)
        (home / name).write_bytes(b"".join(lines[:count]))
    options = ["--train", "reports.jsonl", "--other", "maintenance.jsonl"]
    succeeded(tagloom("init", "my project", *options, cwd=home))
    params = home / "my project/params.yaml"
    params.write_text(edited(params.read_text(), {"run": []}))
    return params.parent, succeeded(tagloom("run", cwd=params.parent))


@pytest.fixture
def root(finished):
    return finished[0]


@pytest.fixture
def copy(root, tmp_path):
    return shutil.copytree(root, tmp_path / "copy", copy_function=shutil.copyfile)


def export(root):
    subprocess.run([sys.executable, "-m", "stages.export"], cwd=root, check=True)


def test_a_run_ends_with_scores_speed_and_the_next_command(finished):
    root, said = finished
    speeds = read_json(root / ".tagloom/speed.json")
    assert set(speeds) == {"model", "model-crf"}
    assert f"{speeds['model-crf']:,}" in said
    assert f"{100 * read_json(root / 'reports/summary.json')['crf']['f1']:.1f}" in said
    assert said.endswith("tagloom tag out/model texts.txt -o tagged.jsonl\n")


@pytest.mark.parametrize(
    ("best", "predictions"),
    [("org", "predictions/crf/1"), ("trans_plus", "sharing/train/a/trans_plus")],
)
def test_a_copied_model_gives_the_pipelines_predictions(copy, tmp_path, best, predictions):
    summary = read_json(copy / "reports/summary.json")
    summary["sharing"]["a"]["best"] = best
    write_json(copy / "reports/summary.json", summary)
    export(copy)
    expected = load_documents(copy / "out" / predictions / "test.jsonl")
    model = shutil.move(copy / "out/model-crf", tmp_path / "model")
    shutil.rmtree(copy)
    found = Tagger.load(model).tag_many(each.text for each in expected)
    assert found == [list(each.spans) for each in expected]
    assert any(found)
    assert ("sharing" in read_json(model / "model.json")["settings"]) == (best != "org")


def test_a_crf_that_needs_parts_of_speech_exports_a_note(copy):
    write_json(copy / "out/settings/crf.json", {"pos": True})
    export(copy)
    for name in ("model", "model-crf"):
        with pytest.raises(TagloomError, match=r"crf\.pos: false"):
            Tagger.load(copy / "out" / name)


def test_a_clone_holds_no_text_until_it_pulls_from_a_folder_remote(copy, tmp_path):
    dvc(copy, "remote", "add", "--default", "store", str(tmp_path / "remote"))
    dvc(copy, "push")
    git(copy, "add", "--all")
    git(copy, "commit", "--message", "A run")
    git(tmp_path, "clone", "copy", "clone")
    clone = tmp_path / "clone"
    files = [clone / name for name in git(clone, "ls-files").splitlines()]
    words = json.loads((copy / "data/train.jsonl").read_text().splitlines()[0])["text"][-40:]
    assert not [path for path in files if words.encode() in path.read_bytes()]
    assert "dvc pull" in tagloom("run", cwd=clone).stderr
    dvc(clone, "pull")
    for name in ("data/train.jsonl", "out/model/model.json", "reports/index.html"):
        assert (clone / name).read_bytes() == (copy / name).read_bytes()
    assert "Running stage" not in succeeded(tagloom("run", "clone/reports", cwd=tmp_path))
    assert (clone / "data/train.jsonl").stat().st_nlink == 1


def test_edited_data_is_read_and_a_failing_stage_gives_its_message(copy):
    data = copy / "data/train.jsonl"
    with data.open("a") as stream:
        stream.write('{"text": broken\n')
    original = Path(read_json(copy / ".tagloom/origins.json")["data/other-train.jsonl"]["source"])
    original.write_text("changed")
    result = tagloom("run", cwd=copy)
    assert result.returncode == 1
    assert "data/train.jsonl, line 31" in result.stderr
    assert "Traceback" not in result.stderr
    assert f"{original} has changed, but the project reads data/other-train.jsonl" in result.stdout
    assert data.stat().st_nlink == 1
    assert data.stat().st_mode & 0o200


def test_run_needs_a_project(tmp_path):
    with pytest.raises(TagloomError, match="tagloom init"):
        find_project(tmp_path)
