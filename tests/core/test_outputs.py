"""The one rule for writing, through each command that follows it."""

import json
import os
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tagloom import TagloomError
from tagloom.cli.main import app
from tagloom.core.files import digest_of, remove
from tagloom.core.outputs import check_new, writing
from tagloom.core.privacy import kept_out
from tagloom.core.scratch import scratch_in
from tagloom.tagging.receipt import Receipt
from tests.projects import tagloom

MODEL = Path(__file__).parents[1] / "tagging/stored/crf-v1"
# The second span has a space to trim, so that `convert` lists it.
RECORD = {"text": "The feed pump tripped.", "label": [[4, 13, "Part"], [13, 21, "Trouble"]]}
# A command, its output, and a file there that a person might edit.
CASES = [
    ("tag model in.jsonl -o a.csv", "a.csv", "a.csv"),
    ("tag model in.jsonl -o a.xlsx", "a.xlsx", "a.xlsx"),
    ("tag model in.jsonl -o a --to brat", "a", "a/1.ann"),
    ("convert in.jsonl a.conll", "a.conll", "a.conll"),
    ("convert in.jsonl a.conll", "a.conll.spans.csv", "a.conll.spans.csv"),
    ("convert in.jsonl a", "a", "a/notes.md"),
    ("tally in.jsonl -o a", "a.html", "a.html"),
    ("tally in.jsonl -o a", "a.xlsx", "a.xlsx"),
    ("pack model a", "a", "a/README.md"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = os.umask(0o022)
    Path("in.jsonl").write_text(json.dumps(RECORD) + "\n")
    shutil.copytree(MODEL, "model")
    for path in (Path("model"), *Path("model").rglob("*")):
        path.chmod(0o755)
    yield
    os.umask(usual)


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False).output


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(command):
    before = contents()
    with pytest.raises(TagloomError, match=r"may hold your work.*Name a new output"):
        run(command)
    assert contents() == before


@pytest.mark.parametrize(("command", "output", "edited"), CASES)
def test_only_a_commands_own_unchanged_output_is_replaced(command, output, edited):
    run(command)
    written = contents().keys()
    run(command)
    assert contents().keys() == written
    assert not [path for path in written if path.suffix in (".tmp", ".tagloom-resume")]
    with Path(edited).open("a") as stream:
        stream.write("mine")
    assert_refused(command)
    remove(Path(f".{output}.tagloom-output"))
    assert_refused(command)


def test_one_command_does_not_replace_anothers_output():
    run("convert in.jsonl labels.jsonl")
    assert_refused("tag model in.jsonl -o labels.jsonl")


def test_an_output_that_a_person_made_read_only_is_not_replaced():
    run("convert in.jsonl a.json")
    Path("a.json").chmod(0o444)
    with pytest.raises(TagloomError, match="read-only"):
        run("convert in.jsonl a.json")


def test_a_batch_is_not_replaced_where_an_output_of_that_name_once_stood():
    run("tag model in.jsonl -o batch.csv")
    Path("batch.csv").unlink()
    check_new(Path("batch.csv"), [])
    Path("batch.csv").write_text("id,checked,text\n")
    assert_refused("tag model in.jsonl -o batch.csv")


def test_the_refusal_comes_before_the_input_is_read():
    Path("a.html").write_text("mine")
    Path("in.jsonl").write_text("{broken")
    for command in ("tag model in.jsonl -o a.html", "tally in.jsonl -o a"):
        assert_refused(command)


def test_an_edit_of_one_output_during_the_work_stops_them_all():
    with pytest.raises(TagloomError, match="changed since"), writing("tally", []) as outputs:
        for name in "ab":
            outputs.draft(Path(name)).write_text("new")
        Path("b").write_text("mine")
        outputs.publish()
    assert (Path("a").exists(), Path("b").read_text()) == (False, "mine")


def test_a_note_of_the_earlier_format_still_opens():
    Path("a.jsonl").write_text("tagged")
    note = {"version": 1, "fingerprint": "f", "language": "en", "filtered": False}
    note |= {"by_label": {"Part": {"precision": 0.5, "recall": 0.25, "spans": 8}}}
    old = Path(".a.jsonl.tagloom-model")
    old.write_text(json.dumps(note | {"sha256": digest_of(Path("a.jsonl"))}))
    assert Receipt.beside(Path("a.jsonl")).by_label["Part"].recall == 0.25
    run("tag model in.jsonl -o a.jsonl")
    assert Receipt.beside(Path("a.jsonl")).fingerprint != "f"
    assert not old.exists()


@pytest.mark.parametrize(("command", "output", "edited"), CASES)
def test_an_output_is_as_private_as_the_input(command, output, edited):
    def modes():
        return {path.stat().st_mode & 0o077 for path in (Path(output), *Path(output).rglob("*"))}

    run(command)
    assert modes() <= {0o044, 0o055}
    Path("model/model.json" if "pack" in command else "in.jsonl").chmod(0o600)
    run(command)
    assert modes() == {0}
    assert os.umask(0o022) == 0o022


def test_a_group_may_read_the_output_only_if_it_is_the_inputs_group():
    source = Path("in.jsonl")
    source.chmod(0o640)
    assert kept_out([source], Path()) == 0o007
    if os.geteuid() == 0:  # only root may give a file to any group
        os.chown(source, -1, os.getegid() + 1)
        assert kept_out([source], Path()) == 0o077


def test_drafts_that_a_power_cut_left_go_but_those_in_use_stay():
    with scratch_in(Path()) as first:
        left = shutil.copytree(first, ".tagloom-0123abcd.tmp")
        with scratch_in(Path()):
            assert (first.exists(), Path(left).exists()) == (True, False)
    assert not first.exists()


@pytest.mark.parametrize(
    ("command", "name"),
    [("tag model in.jsonl -o a.xlsx", "a.xlsx"), ("convert in.jsonl a.json", "a.json")],
)
@pytest.mark.parametrize("records", [1, 200])  # which fill the disk as it is saved, and sooner
def test_no_room_is_reported_with_the_outputs_name(command, name, records):
    Path("in.jsonl").write_text((json.dumps(RECORD | {"text": "pump " * 900}) + "\n") * records)
    before = contents()
    said = tagloom(*command.split(), cwd=Path(), fails=True, largest_file=4_000)
    assert said.startswith("Error: There is no space left to write")
    assert name in said
    assert {path: each for path, each in contents().items() if "resume" not in str(path)} == before
