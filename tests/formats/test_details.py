"""Relations and attributes, in and out of every format that holds them."""

import json
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tagloom import TagloomError
from tagloom.formats.convert import convert_corpus
from tagloom.formats.mapping.detail_cells import DetailCells, detail_cell, detail_lines
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.details import ATTRIBUTE, RELATION, Detail, details_of, with_attributes
from tagloom.text.document import Document, Relation, Span
from tests.linked import linked_documents, meaning

TEXT = "The belt tore and no fan fell"
BELT, TORE = {"start": 4, "end": 8, "label": "Part"}, {"start": 9, "end": 13, "label": "Fault"}
IN = ["tore > in > belt"]


def lines(document):
    return list(detail_lines(details_of(document), PhraseFinder(document.text)))


@pytest.mark.parametrize("format", ["tagloom", "brat", "label-studio", "doccano"])
@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(st.tuples(*map(linked_documents, "abc")))
def test_a_round_trip_keeps_them_and_which_documents_were_checked(
    tmp_path_factory, format, documents
):
    path = tmp_path_factory.mktemp("trip") / "out"
    account = write_corpus(path, documents, format)
    attributes = [e for each in documents for e in details_of(each) if e.kind == ATTRIBUTE]
    if format == "doccano":
        documents = [with_attributes(each, lambda name: False) for each in documents]
    assert [e.code for e in account] == ["attribute_not_held"] * len(attributes) * (
        format == "doccano"
    )
    back = read_corpus(path).documents
    assert list(map(meaning, back)) == list(map(meaning, documents))
    assert [each.meta for each in back] == [{}] * 3


@pytest.mark.parametrize(
    "record",
    [
        {"spans": [BELT, TORE], "relations": [{"head": 1, "tail": 0, "label": "in"}]},
        {"spans": [BELT | {"id": "a"}, TORE | {"id": "b"}], "relations": [["b", "a", "in"]]},
        {"spans": [BELT | {"id": "a"}, TORE | {"id": "b"}], "relations": [[1, 0, "in"]]},
        {
            "spans": [
                {"id": "a", "span": [4, 8], "label": "Part"},
                {"id": "b", "span": [9, 13], "label": "Fault"},
            ],
            "relations": [["b", "a", "in"]],
        },
        {
            "ents": [BELT | {"id": 1}, TORE | {"id": 2}],
            "relations": [{"from": 2, "to": 1, "type": "in"}],
        },
        {
            "entities": [BELT | {"id": 9}, TORE | {"id": 0}],
            "Comments": [],
            "relations": [{"from_id": 0, "to_id": 9, "type": "in"}],
        },
        {
            "spans": [BELT, TORE],
            "answer": "accept",
            "relations": [
                {"head": 2, "child": 1, "head_span": TORE, "child_span": BELT, "label": "in"}
            ],
        },
        {
            "text": None,
            "sentences": [TEXT.split()],
            "ner": [[[1, 1, "Part"], [2, 2, "Fault"]]],
            "relations": [[[2, 2, 1, 1, "in"]]],
        },
    ],
)
def test_json_names_a_span_by_its_id_its_number_or_its_place(read, record):
    corpus = read(
        [{key: value for key, value in ({"text": TEXT} | record).items() if value is not None}]
    )
    (document,) = corpus.documents
    assert (lines(document), document.meta, corpus.account) == (IN, {}, [])


def test_spans_that_are_numbered_from_1_are_refused(read):
    with pytest.raises(TagloomError, match=r"names span 2, and the record has 2 spans"):
        read([{"text": TEXT, "spans": [BELT, TORE], "relations": [[2, 1, "in"]]}])


def test_a_relation_follows_a_repeated_span_and_is_listed_where_it_loses_one(read):
    spans = [BELT, BELT | {"side": "left"}, TORE, {"start": 3, "end": 4, "label": "Part"}]
    links = [[2, 1, "in"], [2, 0, "in"], [2, 3, "in"]]
    corpus = read([{"text": TEXT, "spans": spans, "relations": links}])
    assert lines(corpus.documents[0]) == ["belt: side=left", *IN]
    lost = [(each.code, each.text) for each in corpus.account if not each.is_about_a_span]
    assert lost == [("relation_repeated", "tore > belt"), ("relation_lost_end", "tore > ?")]


@pytest.mark.parametrize("key", ["spans", "entities_found"])
def test_extra_keys_are_attributes_and_a_tools_own_are_not(read, key):
    extra = {"negated": True, "grade": 2, "token_start": 2, "created_at": "2024", "_hash": 7}
    (document,) = read([{"text": TEXT, key: [BELT, TORE | extra]}]).documents
    assert [span.attributes for span in document.spans] == [{}, {"negated": True, "grade": 2}]
    assert document.relations is None


def test_brat_events_attributes_and_equivalences(tmp_path):
    for name in ("r", "s"):
        (tmp_path / f"{name}.txt").write_text(TEXT)
    (tmp_path / "s.a1").write_text("T1\tPart 4 8\tbelt\n")
    (tmp_path / "r.a1").write_text("T1\tPart 4 8\tbelt\nT3\tPart 21 24\tfan\n*\tSame T1 T3\n")
    (tmp_path / "r.a2").write_text(
        "T2\tFault 9 13\ttore\nT4\tFault 25 29\tfell\nE1\tFault:T2 Theme2:T1\n"
        "E2\tFault:T4 Cause:E1\nM1\tNegation E2\nA1\tGrade T2 High\nR1\tOf Arg2:T3 Arg1:T4\n"
        "A2\tSure R1\n"
    )
    corpus = read_corpus(tmp_path)
    assert set(lines(corpus.documents[0])) == {
        *("belt > Same > fan", "tore > Theme > belt", "fell > Cause > tore", "fell > Of > fan"),
        *("fell: Negation", "tore: Grade=High"),
    }
    assert corpus.documents[1].relations == ()
    assert [(each.label, each.code) for each in corpus.account] == [("Sure", "attribute_lost_span")]


def test_brat_gets_names_that_it_allows_and_gives_the_users_back(tmp_path):
    attributes = {"程度": "とても 大", "count": 3, "note": "a|b"}
    spans = (Span(4, 8, "部品", id="a", attributes=attributes), Span(9, 13, "Fault", id="b"))
    write_corpus(
        tmp_path / "out",
        [Document(1, TEXT, spans, relations=(Relation("b", "a", "is in"),))],
        "brat",
    )
    assert (tmp_path / "out/1.ann").read_text().isascii()
    (back,) = read_corpus(tmp_path / "out").documents
    assert (back.spans[0].attributes, back.relations[0].label) == (attributes, "is in")


def test_label_studio_arrows_and_choices_on_a_region(read):
    def region(name, span, **value):
        value = {"start": span["start"], "end": span["end"]} | (
            value or {"labels": [span["label"]]}
        )
        return {"id": name, "from_name": "grade", "to_name": "text", "value": value}

    arrow = {"type": "relation", "from_id": "a", "to_id": "b"}
    result = [region("a", BELT), region("b", TORE), region("b", TORE, choices=["high"])]
    result += [arrow | {"direction": "left", "labels": ["in"]}, arrow | {"direction": "bi"}]
    tasks = [
        {"data": {"text": TEXT}, "annotations": [{"result": each}]} for each in (result[:1], result)
    ]
    unlinked, linked = read(tasks).documents
    assert lines(linked) == [
        "belt > related > tore",
        "tore: grade=high",
        *IN,
        "tore > related > belt",
    ]
    assert unlinked.relations == ()
    assert read(tasks[:1]).documents[0].relations is None


def test_convert_says_what_conll_cannot_hold(tmp_path):
    record = {"text": TEXT, "spans": [BELT, TORE | {"denied": True}], "relations": [[1, 0, "in"]]}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    done = convert_corpus(tmp_path / "in.jsonl", tmp_path / "out.conll", ReadOptions())
    assert "2 spans" in done.describe() and "1 left out: a relation, which" in done.describe()
    assert "tore > belt" in done.account_path.read_text("utf-8-sig")
    kept = convert_corpus(tmp_path / "in.jsonl", tmp_path / "brat", ReadOptions(), "brat")
    assert "Relations: 1. Attributes: 1." in kept.describe()


@given(linked_documents())
def test_the_lines_of_a_sheet_name_the_same_details_again(document):
    document = replace(document, text=document.text.replace("seal", "a>:b"))
    details = [each for each in details_of(document) if each.head != each.tail]
    finder = PhraseFinder(document.text)
    details.append(Detail.attribute(document.spans[0], "note", "wet, at 10:30"))
    cells = DetailCells(finder, document.spans)
    assert [cells.read(detail_cell(details, k, finder), k) for k in (RELATION, ATTRIBUTE)] == [
        [],
        [],
    ]
    assert set(cells.details) == set(details)


def test_a_public_brat_folder_goes_through_convert_and_back(shared, tmp_path):
    source = shared / "corpora/ja_car_recall/parts"
    convert_corpus(source, tmp_path / "all.jsonl", ReadOptions())
    convert_corpus(tmp_path / "all.jsonl", tmp_path / "back", ReadOptions(), "brat")
    before, after = (read_corpus(each).documents for each in (source, tmp_path / "back"))
    assert list(map(meaning, after)) == list(map(meaning, before))
    assert sum(len(each.relations or ()) for each in after) > 3_000


def test_attributes_may_be_a_list_of_names(read):
    record = {"text": TEXT, "spans": [TORE | {"attributes": ["denied", "size=big"]}]}
    assert read([record]).documents[0].spans[0].attributes == {"denied": True, "size": "big"}
