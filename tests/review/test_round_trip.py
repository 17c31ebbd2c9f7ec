import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tagloom.cli.main import app
from tagloom.corpus.formats.registry import read_corpus, write_corpus
from tagloom.corpus.model import Document, Span
from tagloom.errors import TagloomError
from tagloom.files import write_json
from tagloom.review.findings import Finding, Quote, save_findings

PUMP, NESTED, LEAK = Span(2, 11, "Spare part"), Span(7, 11, "Kind"), Span(12, 18, "Trouble")
CORPUS = [
    Document(1, "🔧 feed pump leaked", (PUMP, NESTED), meta={"plant": "東"}),
    Document("b/2", "A feed pump leaked again", (PUMP, LEAK)),
    Document(3, "Nobody labelled this", None),
    Document(4, "Nothing here", ()),
]


def finding(document, file="train.jsonl"):
    quote = Quote(12, 18, "Trouble", "leaked")
    return Finding(0.9, "missing span", (), (quote,), "", "", "train", file, 1, document)


def review(*arguments):
    return CliRunner().invoke(app, ["review", *arguments], catch_exceptions=False).output


def documents_in(name):
    return read_corpus(Path(name)).documents


def noted(document):
    note = "A model suggests: no span → leaked (Trouble)"
    return replace(document, meta={**document.meta, "tagloom_note": note})


def merged(*corrected):
    write_corpus(Path("fixed.jsonl"), corrected)
    return review("merge", "train.jsonl", "fixed.jsonl", "-o", "new.jsonl")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(Path("train.jsonl"), CORPUS)
    write_corpus(Path("dev.jsonl"), [replace(CORPUS[1], id=1)])
    files = {"train": "train.jsonl", "dev": "dev.jsonl"}
    write_json(Path("out/settings/corpus.json"), {"files": files, "labels": ["Trouble"]})
    findings = [finding("b/2"), finding(1, "dev.jsonl"), finding("b/2"), finding(1)]
    save_findings(Path("reports/review"), findings)


@pytest.mark.parametrize("format", ["tagloom", "doccano", "label-studio", "brat"])
def test_documents_go_out_whole_and_corrections_come_back(format):
    review("export", "todo", "--to", format)
    exported = {document.id: document for document in documents_in("todo")}
    assert exported == {1: noted(CORPUS[0]), "b/2": noted(CORPUS[1])}
    write_corpus(Path("fixed"), [replace(exported[1], spans=(PUMP, LEAK)), CORPUS[1]], format)
    said = review("merge", "train.jsonl", "fixed", "-o", "new.jsonl")
    assert documents_in("new.jsonl") == [replace(CORPUS[0], spans=(PUMP, LEAK)), *CORPUS[1:]]
    assert "1 document (1). Came back the same: 1." in said
    assert "1 removed, 1 added" in said


def test_the_tool_shows_the_place_and_the_fix():
    review("export", "todo.json")
    task = next(
        t for t in json.loads(Path("todo.json").read_bytes()) if t["data"]["tagloom_id"] == 1
    )
    *kept, added = task["predictions"][0]["result"]
    assert kept == task["annotations"][0]["result"]
    assert (added["value"]["text"], added["meta"]) == (
        "leaked",
        {"text": ["no span → leaked (Trouble)"]},
    )
    assert "$tagloom_note" in Path("todo-setup.xml").read_text()
    review("export", "todo")
    shown = "T3\tTAGLOOM-FIX 12 18\tleaked\n#3\tAnnotatorNotes T3\tno span → leaked (Trouble)\n"
    assert Path("todo/1.ann").read_text().endswith(shown)


def test_top_counts_documents_and_split_chooses_the_file():
    said = review("export", "one.jsonl", "--top", "1")
    assert documents_in("one.jsonl") == [noted(CORPUS[1])]
    assert "--split" in said
    assert "tagloom add" in review("export", "two.jsonl", "--split", "dev")
    assert documents_in("two.jsonl") == list(map(noted, documents_in("dev.jsonl")))


def test_a_skipped_document_keeps_its_spans():
    assert "kept as before: 1 document (1)" in merged(replace(CORPUS[0], spans=None))
    assert documents_in("new.jsonl") == CORPUS


def test_removing_every_span_and_new_labels_are_pointed_out():
    said = merged(replace(CORPUS[0], spans=()), replace(CORPUS[2], spans=(Span(0, 6, "Who"),)))
    assert "remove every span of 1 document (1)" in said
    assert "did not have: Who" in said


def test_an_id_that_came_back_as_text_still_matches():
    merged(replace(CORPUS[0], id="1", spans=(LEAK,), meta={}))
    assert documents_in("new.jsonl")[0] == replace(CORPUS[0], spans=(LEAK,))


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"id": 9}, "no document with the id 9"), ({"text": "🔧 feed pomp leaked"}, "character 9")],
)
def test_merge_refuses_what_it_cannot_place(changes, message):
    with pytest.raises(TagloomError, match=message):
        merged(replace(CORPUS[0], **changes))
    assert not Path("new.jsonl").exists()


def test_a_span_that_the_output_cannot_hold_is_listed():
    write_corpus(Path("fixed.jsonl"), CORPUS[:1])
    assert "1 left out" in review("merge", "train.jsonl", "fixed.jsonl", "-o", "new.conll")
    assert "Kind" in Path("new.conll.spans.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "train.jsonl"], "exists already"),
        (["merge", "train.jsonl", "train.jsonl", "-o", "train.jsonl"], "exists already"),
        (["merge", "out", "train.jsonl", "-o", "out/new.jsonl"], "is inside"),
        (["export", "todo.conll"], "no ids"),
        (["export", "todo.jsonl", "--split", "test"], "no test file"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(TagloomError, match=message):
        review(*arguments)
    assert documents_in("train.jsonl") == CORPUS


def test_a_stale_list_is_refused():
    Path("train.jsonl").write_text(json.dumps({"id": "b/2", "text": "Other", "spans": []}))
    with pytest.raises(TagloomError, match="has changed since"):
        review("export", "todo.jsonl")


def test_export_outside_a_project_says_where_to_go(monkeypatch):
    monkeypatch.chdir("out")
    with pytest.raises(TagloomError, match="project's folder"):
        review("export", "todo.jsonl")


def test_a_project_file_is_read_with_the_projects_encoding():
    record = {"id": 1, "text": "給水ポンプ", "spans": []}
    Path("train.jsonl").write_bytes(json.dumps(record, ensure_ascii=False).encode("cp932"))
    settings = {"files": {"train": "train.jsonl"}, "encoding": "cp932"}
    write_json(Path("out/settings/corpus.json"), settings)
    corrected = Document(1, "給水ポンプ", (Span(2, 5, "部品"),))
    assert "It is in UTF-8" in merged(corrected)
    assert documents_in("new.jsonl") == [corrected]
