"""Relations and attributes round the loop."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings

from tagloom import TagloomError
from tagloom.core.layout import Layout
from tagloom.formats.mapping.detail_cells import detail_lines
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.formats.registry import read_corpus
from tagloom.text.details import details_of, speaks_of
from tagloom.text.document import Document, Span
from tests.labelling.work import (
    by_id,
    command,
    edit,
    labelled,
    records_of,
    rows_of,
    save_records,
    save_rows,
    saved,
    stored_files,
)
from tests.linked import LABELS, linked_documents, meaning

pytestmark = pytest.mark.usefixtures("project")
TEXT = "The belt tore by the fan."
ROW = {"checked": "x", "Part": "belt\nfan", "Fault": "tore"}
IN_BELT, IN_FAN = "tore > in > belt", "tore > in > fan"


def lines():
    (document,) = (each for each in labelled() if each.text == TEXT)
    return list(detail_lines(details_of(document), PhraseFinder(TEXT)))


def first_batch(**cells):
    """The project has no details yet, so the person inserts the columns."""
    save_rows("data/archive.csv", [{"text": TEXT}])
    command("next", "b.csv")
    assert "relations" not in rows_of("b.csv")[0]
    return command("add", edit("b.csv", ROW | cells), "--yes")


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(linked_documents())
def test_they_survive_an_add_and_a_correction_in_a_tool_that_lacks_them(document):
    for name in stored_files():
        (Layout().added / name).unlink()
    document = replace(document, checked_for=frozenset(LABELS))
    command("add", saved("new.jsonl", document), "--yes")
    assert meaning(by_id("linked")) == meaning(document)
    plain = tuple(Span(span.start, span.end, span.label) for span in document.spans[1:])
    back = saved("back.jsonl", Document("linked", document.text, plain))
    command("add", back, "--yes", "--labels", ",".join({span.label for span in document.spans}))
    assert meaning(by_id("linked")) == meaning(replace(document, spans=document.spans[1:]))


def test_a_sheet_brings_them_corrects_them_and_an_old_copy_undoes_nothing():
    said = first_batch(relations="Tore → in → belt", attributes="tore： grade = high")
    assert "Relations: 1 added, 0 removed" in said and "did not have: grade, in" in said
    assert lines() == ["tore: grade=high", IN_BELT]
    command("export", "all.csv")
    *others, row = rows_of("all.csv")
    assert (row["relations"], row["attributes"]) == (IN_BELT, "tore: grade=high")
    save_rows("all.csv", [*others, row | {"checked": "x", "relations": "tore > IN > fan"}])
    assert "Relations: 1 added, 1 removed" in command("add", "all.csv", "--yes")
    assert "has all of this already" in command("add", "b.csv", "--yes")
    assert lines() == ["tore: grade=high", IN_FAN]


def test_older_documents_say_nothing_of_them_even_after_an_export():
    first_batch(relations=IN_BELT, attributes="tore: denied")
    command("export", "all.jsonl")
    for documents in (labelled(), read_corpus(Path("all.jsonl")).documents):
        for topic in ("relation in", "attribute denied"):
            assert [speaks_of(each, topic) for each in documents] == [False] * 30 + [True]


def test_a_deleted_column_deletes_nothing_and_a_link_follows_its_reshaped_span():
    first_batch(relations=IN_BELT)
    command("add", edit("b.csv", {"Part": "The belt\nfan"}, without=["relations"]), "--yes")
    assert lines() == ["tore > in > The belt"]


def test_a_colleagues_copy_that_disagrees_is_a_conflict():
    first_batch(relations=IN_BELT)
    other = edit("b.csv", {"relations": IN_FAN}, to="other.csv")
    with pytest.raises(TagloomError, match=f"the project has: {IN_BELT}"):
        command("add", other, "--yes")
    command("add", other, "--yes", "--prefer", "file")
    assert lines() == [IN_FAN]


def test_each_mistake_is_named_by_its_cell():
    relations = "tore in belt\ntore > in > hose\ntore > in > belts\nfan > in > fan"
    attributes = "tore: denied, grade=low\nfan: side: left\nbelt: grade=low\nbelt: grade=high"
    with pytest.raises(TagloomError) as refusal:
        first_batch(relations=relations, attributes=attributes)
    causes = (
        "not one relation",
        "List it",
        "Did you mean",
        "to itself",
        "not one attr",
        "two values",
    )
    assert [str(refusal.value).count(each) for each in causes] == [1, 1, 1, 1, 2, 1]
    assert stored_files() == []


def test_commas_part_lines_and_a_slip_in_a_name_is_mended_or_asked_about():
    said = first_batch(
        relations=f"{IN_BELT}, {IN_FAN}; belt > ＩＮ > fan",
        attributes="tore: denied, fan: denied\nbelt: denied2",
    )
    assert "'denied2' looks like 'denied'" in said
    assert {each for each in lines() if ">" in each} == {IN_BELT, IN_FAN, "belt > in > fan"}


def test_an_old_row_counts_as_checked_for_them_only_once_its_question_mark_is_gone():
    first_batch(relations=IN_BELT)
    command("export", "all.csv")
    assert [row["relations"] for row in rows_of("all.csv")[:3]] == ["?"] * 3
    marks = [
        {"checked": "x"},
        {"checked": "x", "relations": ""},
        {"checked": "x", "relations": "None"},
    ]
    command("add", edit("all.csv", *marks), "--yes")
    assert [speaks_of(each, "relation in") for each in labelled()[:4]] == [False, True, True, False]


def test_a_file_corrects_them_and_a_doccano_project_without_relations_deletes_none():
    first_batch(relations=IN_BELT)
    command("export", "all.jsonl")
    *_, record = records_of("all.jsonl")
    record["relations"][0]["label"] = "near"
    command("add", save_records("fixed.jsonl", [record]), "--yes")
    assert lines() == ["tore > near > belt"]
    assert "has all of this already" in command("add", "all.jsonl", "--yes")
    command("export", "doccano.jsonl", "--to", "doccano")
    *_, record = records_of("doccano.jsonl")
    del record["relations"]
    assert "has all of this already" in command(
        "add", save_records("back.jsonl", [record]), "--yes"
    )
