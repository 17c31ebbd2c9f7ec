"""Guesses, texts that nobody opened, and annotations other than spans."""

import json

import pytest

from tagloom.formats.options import ReadOptions
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.document import Document, Span

TEXT = "fan belt tore"
SPAN = {"start": 4, "end": 8, "label": "Part"}
FOUND = [("belt", "Part")]


def notices(corpus):
    return {each.code: each.values for each in corpus.remarks.notices}


@pytest.mark.parametrize(
    ("key", "span"),
    [
        ("spans", SPAN | {"score": 0.7}),
        ("entities", SPAN | {"score": 0.7}),
        ("label", [4, 8, "Part", 0.7]),
    ],
)
def test_spans_that_all_have_scores_are_guesses_until_reviewed(read, phrases, key, span):
    records = [{"text": TEXT, key: [span]}, {"text": "quiet", key: []}]
    corpus = read(records)
    assert (phrases(corpus), notices(corpus)["guesses"]["count"]) == ([None, None], 2)
    assert corpus.documents[0].guesses[0].end == 8
    assert phrases(read(records, reviewed=True)) == [FOUND, []]


def test_a_persons_labels_may_have_scores(read, phrases, tmp_path):
    scored = {"text": TEXT, "spans": [SPAN | {"score": 0.7}]}
    assert phrases(read([scored, {"text": TEXT, "spans": [SPAN]}])) == [FOUND, FOUND]
    assert phrases(read([scored, scored | {"tagloom_guessed": True}])) == [FOUND, None]
    write_corpus(tmp_path / "checked.jsonl", read([scored], reviewed=True).documents)
    assert phrases(read_corpus(tmp_path / "checked.jsonl")) == [FOUND]


def as_doccano(folder, marked):
    records = [
        {"text": TEXT, "label": [[4, 8, "Part"]] * has, "Comments": []} for has in map(int, marked)
    ]
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    return folder / "a.jsonl"


def as_brat(folder, marked):
    for number, has in enumerate(map(int, marked), 1):
        (folder / f"r{number}.txt").write_text(TEXT)
        (folder / f"r{number}.ann").write_text("T1\tPart 4 8\tbelt\n" * has)
    return folder


@pytest.mark.parametrize("save", [as_doccano, as_brat])
@pytest.mark.parametrize(
    ("marked", "unopened"), [("11110111" + "0" * 9, 9), ("1111011100", 0), ("0010001" + "0" * 9, 0)]
)
def test_texts_past_where_the_labeller_stopped_are_not_labelled(tmp_path, save, marked, unopened):
    corpus = read_corpus(path := save(tmp_path, marked))
    in_order = sorted(corpus.documents, key=lambda each: int(str(each.id).lstrip("r")))
    counts = [None if each.spans is None else len(each.spans) for each in in_order]
    assert counts == [*map(int, marked[: len(marked) - unopened]), *[None] * unopened]
    assert notices(corpus).get("unopened", {"count": 0})["count"] == unopened
    reviewed = read_corpus(path, ReadOptions(reviewed=True))
    assert all(each.spans is not None for each in reviewed.documents)


@pytest.mark.parametrize("format", ["brat", "doccano"])
def test_empty_documents_that_tagloom_wrote_stay_labelled(tmp_path, format):
    documents = [Document(n, TEXT, (Span(4, 8, "Part"),) * (n < 9)) for n in range(20)]
    write_corpus(tmp_path / "out", documents, format)
    assert read_corpus(tmp_path / "out").documents == documents


WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Thing|certainty|value\n#T_RL=custom.Of|BT_custom.Thing"
    "\n\n#Text=belt\n1-1\t0-4\tbelt\tsure\tPart\t1-1\n"
)


@pytest.mark.parametrize(
    ("content", "relations", "attributes"),
    [
        ([{"text": TEXT, "spans": [SPAN], "relations": ["belt of fan"]}], 1, 0),
        (f"7|t|{TEXT}\n7\t4\t8\tbelt\tPart\n7\tCID\tD1\tD2\n", 1, 0),
        (WEBANNO, 1, 1),
    ],
)
def test_relations_and_attributes_that_cannot_be_read_are_counted(
    read, phrases, content, relations, attributes
):
    corpus = read(content)
    assert phrases(corpus)[0] == FOUND
    assert notices(corpus)["passed_over"] == {"relations": relations, "attributes": attributes}


def test_a_candidate_that_its_file_denies_is_left_out(read, phrases):
    spans = [
        {"text": "fan", "label": "None", "is_entity": False},
        {"text": "belt", "label": "Part", "is_entity": True},
    ]
    corpus = read([{"text": TEXT, "spans": spans}])
    assert (phrases(corpus), [(e.text, e.code) for e in corpus.account]) == (
        [FOUND],
        [("fan", "not_an_entity")],
    )
