"""`next` and `add` in a real project, before any model."""

import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from tagloom.cli.main import app
from tagloom.corpus.folds import FOLD
from tagloom.corpus.formats.registry import read_corpus, write_corpus
from tagloom.corpus.model import Document, Span
from tagloom.corpus.origin import ORIGIN, PICKED
from tagloom.corpus.prepared import Prepared
from tagloom.errors import TagloomError
from tagloom.layout import Layout
from tagloom.loop.state import CorpusState
from tagloom.workspace.create import create_project
from tagloom.workspace.params import load_params
from tagloom.workspace.request import Request
from tests.projects import run_here

OWN = [Document(n, f"Fan {n} stuck.", (Span(0, 3, "Part"),)) for n in range(30)]


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


def labelled():
    return CorpusState.read(load_params(Layout().params).corpus).labelled


def phrases(document):
    return [(document.text[span.start : span.end], span.label) for span in document.spans]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = tmp_path_factory.mktemp("loop")
    write_corpus(home / "own.jsonl", OWN)
    rows = "".join(f"North,=Drain valve {n} leaked by the valve\n" for n in range(60))
    (home / "old.csv").write_text(f"site,text\n{rows}South,fan 3 stuck.\n")
    (home / "terms.csv").write_text("term,label\ndrain valve,Part\n")
    request = Request(home / "own.jsonl", archive=home / "old.csv", glossary=home / "terms.csv")
    create_project(home / "project", request)
    return home / "project"


@pytest.fixture(autouse=True)
def project(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "project"))


def test_a_batch_has_guesses_ids_and_metadata_and_nothing_labelled_or_offered_before():
    assert "40 picked" in command("next", "one.json", "--count", 50)
    command("next", "two", "--count", 50)
    first, second = (read_corpus(Path(name)).documents for name in ("one.json", "two"))
    assert len({each.text for each in (*first, *second)}) == len(first) + len(second) == 60
    for each in (*first, *second):
        assert (each.spans, each.guesses) == (None, (Span(1, 12, "Part"),))
        assert (each.id.partition(":")[0], each.meta["site"]) == ("archive", "North")
    assert '<Label value="Part"/>' in Path("one-setup.xml").read_text()
    with pytest.raises(TagloomError, match="in an earlier batch"):
        command("next", "three.json")
    with pytest.raises(TagloomError, match="may hold your work"):
        command("next", "one.json")


@pytest.mark.parametrize(
    "batch", [["b.json"], ["b"], ["b.jsonl", "--to", "doccano"], ["b.jsonl"], ["b.xlsx"]]
)
def test_guesses_that_nobody_checked_are_never_added(batch):
    command("next", *batch, "--count", 5)
    with pytest.raises(TagloomError, match="a person"):
        command("add", batch[0])
    assert len(labelled()) == len(OWN)
    if batch != ["b.json"]:
        assert "just as they were guessed: 5" in command("add", batch[0], "--reviewed")
        assert [phrases(each) for each in labelled()[30:]] == [[("Drain valve", "Part")]] * 5


def test_predictions_that_label_studio_copied_in_bulk_are_guesses():
    command("next", "b.json", "--count", 2)
    tasks = json.loads(Path("b.json").read_text())
    for task, seconds in zip(tasks, (None, 4.2), strict=True):
        copied = {"result": task["predictions"][0]["result"], "parent_prediction": 7}
        task["annotations"] = [copied | {"lead_time": seconds}]
    Path("export.json").write_text(json.dumps(tasks))
    assert "nobody opened them" in command("add", "export.json")
    assert [each.text for each in labelled()[30:]] == [tasks[1]["data"]["text"]]


def test_a_workbook_comes_back_row_by_row_with_a_new_label_and_twice_is_once():
    command("next", "b.xlsx", "--count", 4)
    book = load_workbook("b.xlsx")
    book.active.insert_cols(4)
    edits = {
        "D1": "Fault",
        "B2": "x",
        "D2": "leaked",
        "B3": "○",
        "E3": "drain valve\nvalve",
        "D4": "leaked",
    }
    for cell, value in edits.items():
        book.active[cell] = value
    book.save("b.xlsx")
    said = command("add", "b.xlsx")
    assert "did not have: Fault" in said
    assert "nobody checked or labelled them: 2" in said
    first, second = labelled()[30:]
    assert phrases(first) == [("Drain valve", "Part"), ("leaked", "Fault")]
    assert phrases(second) == [("Drain valve", "Part"), ("valve", "Part")]
    assert first.meta["site"] == "North"
    assert "has all of this already" in command("add", "b.xlsx")
    assert [path.name for path in Layout().added.iterdir()] == ["001.jsonl"]


def test_a_phrase_that_is_not_in_its_text_stops_everything():
    command("next", "b.csv", "--count", 2)
    rows = list(csv.reader(Path("b.csv").read_text("utf-8-sig").splitlines()))
    rows[1][1] = rows[2][1] = "x"
    rows[2][3] = "gearbox"
    with Path("b.csv").open("w", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows(row[::-1] for row in rows)
    with pytest.raises(TagloomError, match="line 3: 'gearbox' under Part is not in the text"):
        command("add", "b.csv")
    assert not Layout().added.exists()


def test_corrections_lie_over_the_users_file_until_that_changes():
    before, stuck = Path("data/train.jsonl").read_bytes(), Span(6, 11, "Fault")
    for name, spans in (("one.jsonl", (stuck,)), ("two.jsonl", (*OWN[1].spans, stuck))):
        write_corpus(Path(name), [replace(OWN[1], id="other", spans=spans), OWN[2]])
        assert "Changed: 1 document (1). Came back the same: 1." in command("add", name)
        assert labelled()[1].spans == spans
    assert (len(labelled()), Path("data/train.jsonl").read_bytes()) == (30, before)
    Path("data/added/002.jsonl").unlink()
    assert labelled()[1].spans == (stuck,)
    write_corpus(Path("data/train.jsonl"), [OWN[0], replace(OWN[1], spans=()), *OWN[2:]])
    assert labelled()[1].spans == ()


def test_two_versions_of_one_new_text_are_refused():
    write_corpus(Path("w.jsonl"), [Document(n, "New belt", (Span(n, 8, "Part"),)) for n in (0, 4)])
    with pytest.raises(TagloomError, match="line 2: document 4 has the text of 0"):
        command("add", "w.jsonl")


@pytest.mark.parametrize("folds", [5, 0])
def test_picked_documents_only_train_and_the_others_stay_where_they_were(folds):
    def places():
        run_here(Layout(Path.cwd()), "fingerprint", "settings", "read", "prepare")
        splits = Prepared(Layout().corpus).splits()
        return {
            (s, d.text, d.meta.get(FOLD), d.meta.get(ORIGIN)) for s in splits for d in splits[s]
        }

    Layout().params.write_text(Layout().params.read_text().replace("folds: 5", f"folds: {folds}"))
    before = places()
    command("next", "b.jsonl", "--count", 60)
    bare = [
        replace(d, spans=d.guesses, guesses=None, meta={})
        for d in read_corpus(Path("b.jsonl")).documents
    ]
    write_corpus(Path("done.jsonl"), bare)  # a tool that lost the metadata
    command("add", "done.jsonl")
    after = places()
    assert before < after
    assert {split for split, *_, origin in after if origin == PICKED} == {"train"}
    assert {split for split, *_, origin in after if origin == "random"} > {"train"}
