"""Detection proposes a mapping, and the readers only apply it."""

from collections import Counter

from tagloom.formats.containers.records import Record, Records
from tagloom.formats.containers.table import Table
from tagloom.formats.detect.records import propose
from tagloom.formats.generic import apply
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.mappings import SpanFields, SpanList, SpanLists, TagColumns
from tagloom.formats.mapping.offsets import Counting, Mark
from tagloom.formats.mapping.tag_spelling import Spelling
from tagloom.formats.reading import Reading
from tagloom.text.document import Relation, Span

TEXT = "A drain valve stuck."
RECORD = {"body": TEXT, "ents": [{"begin": 2, "stop": 12, "kind": "Part"}], "site": "Kobe"}
FIELDS = SpanFields("begin", "stop", "kind")
MAPPING = SpanLists(("body",), None, (SpanList(("ents",), FIELDS, Counting("code-points", True)),))


def records(*rows):
    return Records(lambda: (Record(row, "a", n, n) for n, row in enumerate(rows, 1)))


def test_detection_proposes_a_mapping_that_prints_itself():
    reading = Reading()
    _, mapping = propose(records(RECORD), reading, reading.options)
    assert mapping == MAPPING
    assert (
        str(mapping) == "text under body, spans under ents; offsets in code-points, ends included"
    )


def test_a_reading_shows_its_mapping(read):
    assert next(read([RECORD]).remarks.lines("a")) == f"a: read as json ({MAPPING})"


def test_a_mapping_is_applied_even_where_detection_would_choose_another():
    mapping = SpanLists(("body",), None, (SpanList(("ents",), FIELDS),))
    (document,) = apply(records(RECORD), mapping, Reading())
    assert (document.spans, document.meta) == ((Span(2, 12, "Part"),), {"site": "Kobe"})


def test_columns_are_read_as_the_mapping_says(tmp_path):
    (tmp_path / "a.csv").write_text("a,b,c,d\nB-X,fan,1,r\nO,ran,,\nB-X,oil,2,\nO,ok,2,s\n")
    reading = Reading()
    mapping = TagColumns(1, {0: Spelling(Counter())}, sentence=2, document=3)
    documents = apply(Table(tmp_path / "a.csv", reading.options), mapping, reading)
    found = [(each.id, each.text, len(each.spans)) for each in documents]
    assert found == [("r", "fan ran\noil", 2), ("s", "ok", 0)]


def test_the_builder_keeps_a_spans_details_and_the_relations_among_those_kept():
    reading = Reading()
    builder = DocumentBuilder(reading, 1, TEXT, "a")
    builder.relations = (Relation("b", "a", "of"), Relation("b", "c", "of"))
    marks = [
        Mark(1, 13, "Part", id="a", attributes={"sure": True}),
        Mark(14, 19, "Fault", id="b"),
        Mark(1, 2, "Part", id="c"),
    ]
    document = builder.add(marks).build()
    assert [(s.start, s.id, s.attributes) for s in document.spans] == [
        (2, "a", {"sure": True}),
        (14, "b", {}),
    ]
    assert document.relations == (Relation("b", "a", "of"),)
    assert [event.code for event in reading.account] == ["trimmed", "empty", "relation_lost_end"]
