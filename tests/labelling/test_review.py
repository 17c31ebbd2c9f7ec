"""Suspect documents go out with `review export`, and corrections come back with `add`."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from tagloom.core.errors import TagloomError
from tagloom.core.layout import Layout
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.project.params import load_params
from tagloom.text.document import Document, Span
from tests.labelling.work import (
    by_id,
    command,
    edit,
    labelled,
    marked,
    records_of,
    rows_of,
    save_records,
    saved,
    stored_files,
    suggest,
)
from tests.projects import set_params

PUMP, NESTED, LEAK = Span(2, 11, "Spare part"), Span(7, 11, "Kind"), Span(12, 18, "Trouble")
CORPUS = [
    Document(1, "🔧 feed pump leaked", (PUMP, NESTED), meta={"plant": "東"}),
    Document("b/2", "A feed pump leaked again", (PUMP,)),
    Document(3, "Nobody labelled this", None),
    Document(4, "It leaked", (Span(3, 9, "Trouble"),)),
]


@pytest.fixture(autouse=True)
def review_list(project):
    saved("data/train.jsonl", *CORPUS)
    saved("data/dev.jsonl", Document(1, "A fire pump leaked", (PUMP,)))
    files = load_params(Layout().params).corpus.files
    set_params(Path(), corpus={"files": files | {"dev": "data/dev.jsonl"}})
    first, second, _, dev = labelled()
    suggest((second, LEAK), (dev, LEAK), (second, LEAK), (first, LEAK))


def spans_in(name):
    return {each.id: each.spans for each in read_corpus(Path(name)).documents}


def corrected():
    return [set(each.spans) for each in labelled()[:2]]


@pytest.mark.parametrize("format", ["tagloom", "doccano", "label-studio", "brat"])
def test_documents_go_out_whole_and_corrections_come_back(format):
    command("review", "export", "todo", "--to", format)
    second, first = read_corpus(Path("todo")).documents
    assert (first.spans, first.meta["plant"]) == (CORPUS[0].spans, "東")
    assert first.meta["tagloom_note"] == "A model suggests: no span → leaked (Trouble)"
    write_corpus(Path("fixed"), [replace(first, spans=(NESTED, LEAK)), second], format)
    said = command("add", "fixed")
    assert corrected() == [{NESTED, LEAK}, {PUMP}]
    assert "1 document (1). Came back the same: 1." in said and "1 removed, 1 added" in said


def test_a_review_in_a_sheet_shows_what_to_type():
    command("review", "export", "todo.csv")
    row = rows_of("todo.csv")[1]
    assert (row["suggestion"], row["Kind"]) == ("Under Trouble, add: leaked", "pump")
    command("add", edit("todo.csv", {"Trouble": "again"}, {"checked": "x", "Trouble": "leaked"}))
    assert corrected() == [{PUMP, NESTED, LEAK}, {PUMP}]
    command("review", "export", "rest.xlsx")
    assert list(spans_in("rest.xlsx")) == ["b/2"]


def test_a_review_that_comes_back_late_changes_only_what_the_person_changed():
    command("review", "export", "todo.jsonl")
    again = Span(19, 24, "Trouble")
    command("add", saved("fix.jsonl", replace(CORPUS[1], spans=(again,))))
    second, first = read_corpus(Path("todo.jsonl")).documents
    command("add", saved("done.jsonl", replace(second, spans=(PUMP, LEAK)), first))
    assert corrected() == [{PUMP, NESTED}, {PUMP, LEAK, again}]


def test_a_document_that_comes_back_without_any_of_its_spans_is_asked_about():
    command("review", "export", "todo.csv")
    edit("todo.csv", {}, {"checked": "x", "Spare part": "", "Kind": ""})
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", "todo.csv")
    assert "every span from 1 document," in command("add", "todo.csv", "--yes")


def test_the_tool_shows_the_place_and_the_fix():
    command("review", "export", "todo.json")
    task = json.loads(Path("todo.json").read_bytes())[1]
    *kept, added = task["predictions"][0]["result"]
    assert kept == task["annotations"][0]["result"]
    assert added["meta"] == {"text": ["no span → leaked (Trouble)"]}
    assert "$tagloom_note" in Path("todo-setup.xml").read_text()
    command("review", "export", "todo")
    shown = "T3\tTAGLOOM-FIX 12 18\tleaked\n#3\tAnnotatorNotes T3\tno span → leaked (Trouble)\n"
    assert Path("todo/1.ann").read_text().endswith(shown)


@pytest.mark.parametrize("taken_for_truth", [False, True])
def test_an_accepted_suggestion_outranks_the_annotation_that_was_imported(taken_for_truth):
    command("review", "export", "todo.json")
    tasks = json.loads(Path("todo.json").read_bytes())
    (imported,), (suggestion,) = tasks[0]["annotations"], tasks[0]["predictions"]
    assert imported["ground_truth"] is False
    imported |= {"ground_truth": taken_for_truth, "lead_time": None, "updated_at": "2026-01-01"}
    accepted = {"result": suggestion["result"], "parent_prediction": 1, "lead_time": 3.0}
    tasks[0]["annotations"].append(accepted | {"updated_at": "2026-01-02", "completed_by": 2})
    Path("export.json").write_text(json.dumps(tasks))
    command("add", "export.json")
    assert corrected() == [{PUMP, NESTED}, {PUMP, LEAK}]


def as_doccano_imports(name):
    """With its defaults, it drops a span that starts inside an earlier one."""
    records = records_of(name)
    for record in records:
        spans, record["label"] = sorted(record["label"], key=lambda span: span[0]), []
        for span in spans:
            if not record["label"] or span[0] >= record["label"][-1][1]:
                record["label"].append(span)
    return records


def test_an_overlap_that_doccano_dropped_is_no_deletion():
    command("review", "export", "todo.jsonl", "--to", "doccano")
    second, first = as_doccano_imports("todo.jsonl")
    first["label"].append([13, 19, "Trouble"])
    assert "overlap: 1" in command("add", save_records("admin.jsonl", [second, first]))
    assert corrected() == [{PUMP, NESTED, LEAK}, {PUMP}]


def test_a_member_of_doccano_who_saw_no_labels_deletes_none():
    command("review", "export", "todo.jsonl", "--to", "doccano")
    second, first = as_doccano_imports("todo.jsonl")
    save_records("export/admin.jsonl", [second, first])
    own = [second | {"label": [[12, 18, "Trouble"]]}, first | {"label": []}]
    save_records("export/member.jsonl", own)
    command("add", "export")
    assert corrected() == [{PUMP, NESTED}, {PUMP, LEAK}]


def test_the_guesses_that_doccano_files_under_its_importer_are_nobodys_work():
    Path("data/glossary.csv").write_text("term,label\ndrain valve,Kind\n")
    command("next", "b.jsonl", "--to", "doccano", "--count", 10)
    done, unopened, *_ = [each for each in as_doccano_imports("b.jsonl") if each["label"]]
    save_records("export/admin.jsonl", [done, unopened])
    own = [done | {"label": [[7, 12, "Kind"]]}, unopened | {"label": []}]
    save_records("export/member.jsonl", own)
    save_records("export/visitor.jsonl", [done | {"label": [[1, 6, "Kind"]]}])
    with pytest.raises(TagloomError, match="Nothing was added"):
        command("add", "export", "--reviewed")
    Path("export/visitor.jsonl").unlink()
    assert "New documents: 1," in command("add", "export", "--reviewed")
    assert by_id(done["id"]).spans == (Span(7, 12, "Kind"),)


def test_top_counts_documents_and_split_chooses_the_file():
    assert "--split" in command("review", "export", "one.jsonl", "--top", "1")
    assert list(spans_in("one.jsonl")) == ["b/2"]
    command("review", "export", "two.jsonl", "--split", "dev")
    assert spans_in("two.jsonl") == spans_in("data/dev.jsonl")


def test_what_was_handed_out_is_kept_with_the_projects_data():
    subprocess.run(["git", "reset", "--quiet"], check=True)  # so that DVC is to track the batches
    command("review", "export", "todo.csv")
    shutil.rmtree(".tagloom")
    command("add", edit("todo.csv", {"checked": "x", "Spare part": ""}))
    assert corrected()[1] == set()
    assert {"added.dvc", "offered.dvc"} <= {path.name for path in Path("data").iterdir()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["review", "export", "data/train.jsonl"], "exists already"),
        (["export", "data/train.jsonl"], "exists already"),
        (["review", "export", "out/todo.xlsx"], "is inside"),
        (["review", "export", "todo.conll"], "no ids"),
        (["review", "export", "todo.jsonl", "--split", "test"], "no test file"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(TagloomError, match=message):
        command(*arguments)
    assert read_corpus(Path("data/train.jsonl")).documents == CORPUS
    assert not stored_files() and not list(Path("data/offered").glob("*.json"))


def test_a_stale_list_is_refused():
    saved("data/train.jsonl", Document("b/2", "Other", ()))
    with pytest.raises(TagloomError, match="has changed since"):
        command("review", "export", "todo.jsonl")


def test_export_writes_the_corpus_as_it_stands_and_lists_what_a_format_cannot_hold():
    new = marked("n", "A seal", Kind="seal")
    command("add", saved("fix.jsonl", replace(CORPUS[1], spans=(PUMP, LEAK)), new))
    command("export", "all.jsonl")
    assert spans_in("all.jsonl") == spans_in("data/train.jsonl") | {
        "b/2": (PUMP, LEAK),
        "n": new.spans,
    }
    assert "1 left out" in command("export", "all.conll")
    assert "Kind" in Path("all.conll.spans.csv").read_text(encoding="utf-8")
