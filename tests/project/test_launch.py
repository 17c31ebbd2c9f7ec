"""One real project, CRF-only, from `tagloom init` to a clone that pulls it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.project import CHECKOUT
from tagloom import TagloomError
from tagloom.core.files import read_json, remove
from tagloom.core.installed import release
from tagloom.core.layout import MODELS, Layout
from tagloom.project.cache import files_in
from tagloom.project.edits import set_edits_aside
from tagloom.project.lock import locked_stages
from tagloom.project.project import find_project, held
from tagloom.project.tools import dvc, environment, git
from tests.projects import as_release, bare_environment, first_lines, set_params, tagloom

NOTE = "Checked on the night shift."


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    home = tmp_path_factory.mktemp("launch")
    (corpus := first_lines("reports.jsonl", 30, home)).chmod(0o600)
    tagloom("init", "my project", "--train", corpus, cwd=home)
    root = home / "my project"
    set_params(root, run=[])
    said = tagloom("run", cwd=root)
    commit(root)
    return root, said


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "copy", copy_function=shutil.copyfile)


def commit(root):
    git(root, "add", "--all")
    git(root, "commit", "--message", "A run")


def append(path, text):
    path.chmod(0o644)
    with path.open("a", encoding="utf-8") as stream:
        stream.write(text)


def steps_in(said):
    return re.findall(r"^\[ ?\d+/\d+\] (.+?) +\d+:\d\d$", said, re.MULTILINE)


def test_a_run_shows_a_line_a_phase_then_the_result(finished):
    root, said = finished
    phases = ["Read and check the text", "Train a quick first model", "Score, save and report"]
    assert steps_in(said) == phases
    assert "[3/3] Score" in said
    assert len(said.splitlines()) < 18
    assert not re.search("Share|git add|Running stage", said)
    assert "The model is saved in out/model." in said
    assert f"{100 * read_json(root / 'reports/summary.json')['crf']['f1']:.1f}" in said
    assert said.splitlines()[-1].startswith("  tagloom ")
    assert "Running stage 'share_train'" in Layout(root).log.read_text()


def test_a_project_holds_no_code_and_records_what_made_each_result(finished):
    root = finished[0]
    assert not list(root.rglob("*.py"))
    assert "reports/versions.json" in git(root, "ls-files")
    made = read_json(root / "reports/versions.json")["steps"]
    assert (
        made["crf"]["tagloom"]
        == read_json(root / "out/model/model.json")["made_with"]["tagloom"]
        == release()
    )
    assert {"python", "numpy", "python-crfsuite"} <= made["crf"].keys()
    assert "torch" not in made["crf"]


def test_all_that_is_made_from_a_private_corpus_is_private(finished, tmp_path):
    root = finished[0]
    tagloom("history", root, "--get", 1, "-o", "got", cwd=tmp_path)
    folders = [root / name for name in ("data", "out", "reports", ".tagloom")]
    made = [path for top in (*folders, tmp_path / "got") for path in (top, *top.rglob("*"))]
    assert [path for path in (root, root / ".dvc", *made) if path.stat().st_mode & 0o077] == []


def test_nothing_that_is_handed_out_is_a_link_into_the_cache(copy, tmp_path):
    (copy / "data/train.jsonl").unlink()
    dvc(copy, "checkout", "--relink")
    # A project of an earlier release recorded its runs with this setting.
    dvc(copy, "config", "--local", "cache.type", "hardlink")
    git(copy, "update-index", "--split-index")
    tagloom("history", copy, "--get", 1, "-o", "got", cwd=tmp_path)
    card = (tmp_path / "got/README.md").read_bytes()
    assert card == (copy / "out/model/README.md").read_bytes()
    assert {path.stat().st_nlink for path in files_in([tmp_path])} == {1}


def test_a_model_that_is_not_stored_is_named_and_a_remote_gives_it(copy, tmp_path):
    dvc(copy, "remote", "add", "--default", "store", str(tmp_path / "remote"))
    dvc(copy, "push")
    remove(copy / ".dvc/cache")
    tagloom("history", copy, "--get", 1, "-o", "got", cwd=tmp_path)
    weights = "tagger/crf.safetensors"
    assert (tmp_path / "got" / weights).read_bytes() == (copy / "out/model" / weights).read_bytes()
    remove(tmp_path / "remote")
    remove(copy / ".dvc/cache")
    said = tagloom("history", copy, "--get", 1, "-o", "lost", cwd=tmp_path, fails=True)
    assert "not in DVC's cache" in said
    assert not (tmp_path / "lost").exists()


def test_a_failed_export_leaves_every_old_model(copy):
    before = {path: path.read_bytes() for path in files_in(map(Layout(copy).model, MODELS))}
    for stage in ("export_crf", "export"):
        (copy / f"out/code/{stage}.json").write_text("{}")  # so that it refuses to run
        with pytest.raises(TagloomError, match="must not mix"):
            dvc(copy, "repro", "--force", "--single-item", stage)
    assert {path: path.read_bytes() for path in before} == before


def test_a_clone_holds_no_text_until_it_pulls_from_a_folder_remote(copy, tmp_path):
    dvc(copy, "remote", "add", "--default", "store", str(tmp_path / "remote"))
    dvc(copy, "push")
    commit(copy)
    git(tmp_path, "clone", "copy", "clone")
    clone = tmp_path / "clone"
    files = [clone / name for name in git(clone, "ls-files").splitlines()]
    words = json.loads((copy / "data/train.jsonl").read_text().splitlines()[0])["text"][-40:]
    assert not [path for path in files if words.encode() in path.read_bytes()]
    assert "dvc pull" in tagloom("run", cwd=clone, fails=True)
    dvc(clone, "pull")
    for name in ("data/train.jsonl", "out/model/model.json", "reports/index.html"):
        assert (clone / name).read_bytes() == (copy / name).read_bytes()
    said = tagloom("run", "clone/reports", "--verbose", cwd=tmp_path)
    assert re.findall(r"Running stage '(\w+)", said) == ["fingerprint"]
    assert "Stage 'crf' didn't change" in said
    assert not (clone / "set-aside").exists()
    for name in ("data/train.jsonl", "out/model/README.md", "reports/review/findings.csv"):
        assert (clone / name).stat().st_nlink == 1


def test_edited_data_is_read_and_a_failing_stage_gives_its_message(copy):
    append(copy / "data/train.jsonl", '{"text": broken\n')
    original = Path(read_json(copy / ".tagloom/origins.json")["data/train.jsonl"]["source"])
    original.write_text("changed")
    said = tagloom("run", cwd=copy, fails=True)
    assert re.search("Read and check the text +failed", said)
    assert "Error: data/train.jsonl, line 31" in said
    assert f"{original} has changed, but the project reads data/train.jsonl" in said


def test_an_archive_with_two_texts_is_settled_by_the_key_that_the_error_names(copy):
    (copy / "data/old.csv").write_text("fault,remedy\nThe fan has stopped.,We fitted a new one.\n")
    files = {"train": "data/train.jsonl", "archive": "data/old.csv"}
    set_params(copy, corpus={"files": files})
    assert "`corpus.archive.text_key: " in tagloom("run", cwd=copy, fails=True)


@pytest.mark.parametrize("command", ["tagloom", "dvc"])
def test_what_a_person_wrote_among_the_outputs_survives(copy, command):
    edited = [
        "out/model/README.md",
        "reports/review/findings.csv",
        "reports/plots/curves.vega.json",
    ]
    card = (copy / edited[0]).read_text()
    for name in edited:
        append(copy / name, NOTE)
    (copy / "reports/review/notes.csv").write_text(NOTE)
    said = tagloom("run", cwd=copy) if command == "tagloom" else dvc(copy, "repro")
    for name in (*edited, "reports/review/notes.csv"):
        assert said.count(f"Your version is set-aside/{name}.") == 1
        assert (copy / "set-aside" / name).read_text().endswith(NOTE)
    assert not (copy / "set-aside/reports/review/findings.jsonl").exists()
    assert (copy / edited[0]).read_text() == card

    append(copy / edited[0], "Again.")
    assert "set-aside/out/model/README-2.md" in next(set_edits_aside(Layout(copy)))
    assert (copy / "set-aside" / edited[0]).read_text().endswith(NOTE)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_the_corpus_apart_from_the_cache(copy, how):
    data = copy / "data/train.jsonl"
    append(data, '{"id": "new", "text": "A pump.", "spans": []}\n')
    committed = data.read_bytes()
    command = [sys.executable, "-m", "tagloom", "run", "--verbose"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "start_new_session": True}
    # A shell's background job ignores Ctrl-C, and so would its children.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=copy, env=bare_environment(), text=True, **options) as run:
        assert any("Running stage 'read@train'" in line for line in run.stdout)
        (os.kill if how == signal.SIGTERM else os.killpg)(run.pid, how)
        rest = run.stdout.read()
    assert "Traceback" not in rest
    if how == signal.SIGINT:
        assert (run.returncode, "Repeat `tagloom run`" in rest, "Traceback" in rest) == (
            130,
            True,
            False,
        )
    commit(copy)
    append(data, "A slip.\n")
    data.unlink()
    dvc(copy, "checkout", "data/train.jsonl.dvc")
    assert data.read_bytes() == committed


def test_a_run_goes_on_after_dvcs_records_were_torn(copy):
    lock, before = copy / "dvc.lock", (copy / "reports/summary.json").read_bytes()
    text = lock.read_text()
    lock.write_text(text[: text.index("md5:", len(text) // 2) + 12])
    (copy / ".dvc/tmp/rwlock").write_text('{"read": {"out')
    (stale := copy / "out/read/.corpus-train.9999999.tmp").write_text("A killed stage's draft.")
    said = tagloom("run", cwd=copy)
    assert "dvc.lock was damaged" in said
    assert not stale.exists()
    assert "Stage 'crf' is cached" in Layout(copy).log.read_text().rpartition("== tagloom run")[2]
    assert "Your version" not in said
    assert (copy / "reports/summary.json").read_bytes() == before


def test_a_cut_lock_counts_as_whole_only_where_dvc_can_read_it(finished, tmp_path):
    from dvc.schema import COMPILED_LOCKFILE_SCHEMA
    from dvc.utils.serialize import parse_yaml

    text, lock, verdicts = (finished[0] / "dvc.lock").read_text(), tmp_path / "dvc.lock", set()
    for end in range(1200):
        lock.write_text(text[:end])
        verdicts.add(whole := bool(locked_stages(lock)))
        if whole:
            assert COMPILED_LOCKFILE_SCHEMA(parse_yaml(text[:end], lock))["stages"]
    assert verdicts == {True, False}


def test_an_upgrade_reruns_what_it_changed_and_a_downgrade_is_refused(copy, tmp_path):
    later = tmp_path / "later"
    for name in ("src", "stages"):
        shutil.copytree(CHECKOUT / name, later / name)
    shutil.copy(CHECKOUT / "dvc.yaml", later)
    append(later / "src/tagloom/evaluation/review/pooling.py", "NOISE = 0.02\n")
    path = as_release(later, "99.0")
    options = {
        "env": environment() | {"PYTHONPATH": str(path)},
        "capture_output": True,
        "text": True,
    }
    plain = subprocess.run(["dvc", "repro"], cwd=copy, check=True, **options).stdout
    assert re.findall(r"Running stage '(\w+)", plain) == ["fingerprint", "review", "report"]
    made = read_json(copy / "reports/versions.json")["steps"]
    assert (made["crf"]["tagloom"], made["review"]["tagloom"]) == (release(), "99.0")

    append(later / "dvc.yaml", "# Another pipeline.\n")
    assert "init --update" in subprocess.run(["dvc", "repro"], cwd=copy, **options).stderr
    said = tagloom("run", cwd=copy, PYTHONPATH=path)
    assert "now runs on Tagloom 99.0" in said
    assert steps_in(said) == []
    for command in (["run"], ["init", "--update"], ["clean"]):
        assert "is from Tagloom 99.0" in tagloom(*command, cwd=copy, fails=True)


def test_a_queued_experiment_runs_in_a_project(copy):
    dvc(copy, "exp", "run", "--queue", "-n", "later", "-S", "evaluation.match=head", "summary")
    dvc(copy, "exp", "run", "--run-all")
    dvc(copy, "exp", "apply", "later")
    assert read_json(copy / "reports/summary.json")["match"] == "head"


def test_clean_frees_earlier_steps_and_keeps_every_version_of_data_and_models(copy):
    def contents():
        return {path: path.read_bytes() for path in copy.rglob("*") if path.is_file()}

    assert "nothing to free" in tagloom("clean", cwd=copy)
    first = {
        name: (copy / name).read_bytes()
        for name in ("data/train.jsonl", "out/model/tagger/crf.safetensors")
    }
    (copy / "data/train.jsonl").write_bytes(
        b"".join(first["data/train.jsonl"].splitlines(True)[1:])
    )
    (copy / "out/read/mine.txt").write_text(NOTE)
    saved = shutil.copytree(copy / "out/taggers/crf/alone", copy / "out/my-backup")
    tagloom("run", cwd=copy)
    before = contents()
    assert re.search(
        r"MB  earlier steps.*Nothing was removed", tagloom("clean", cwd=copy), re.DOTALL
    )
    assert contents() == before

    tagloom("clean", "--yes", cwd=copy)
    gone = before.keys() - contents().keys()
    assert gone and all(".dvc/cache" in str(path) for path in gone)
    assert steps_in(tagloom("run", cwd=copy)) == []

    tagloom("clean", "--all", "--yes", cwd=copy)
    assert not (copy / "out/taggers/crf/alone").exists()
    assert (saved / "system.json").exists()
    assert (copy / "out/read/mine.txt").read_text() == NOTE
    assert "Trouble" in (copy / "out/model/model.json").read_text()
    git(copy, "checkout", "--", ".")
    dvc(copy, "checkout", "--force", "data/train.jsonl.dvc", "export")
    assert {name: (copy / name).read_bytes() for name in first} == first


@pytest.mark.parametrize(("line", "key"), [("seeds:", "seeds"), ("run:", "run")])
def test_a_key_that_dvc_reads_is_asked_for(copy, line, key):
    params = copy / "params.yaml"
    params.write_text(params.read_text().replace(f"\n{line}", f"\n# {line}"))
    assert f"has no `{key}`" in tagloom("run", cwd=copy, fails=True)


def test_two_commands_do_not_work_in_one_project(copy):
    with held(Layout(copy)):
        assert "already at work" in tagloom("clean", "--yes", cwd=copy, fails=True)


def test_run_needs_a_project(tmp_path):
    with pytest.raises(TagloomError, match="tagloom init"):
        find_project(tmp_path)
