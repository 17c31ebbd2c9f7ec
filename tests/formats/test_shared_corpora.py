"""Public corpora and real exports: the counts that their sources give, and round trips."""

import os

import pytest

from tagloom.formats.options import WRITTEN_FORMATS, ReadOptions
from tagloom.formats.registry import read_corpus, write_corpus
from tagloom.text.account import spans_left_out
from tagloom.text.document import sentences_of
from tests.linked import meaning

# Sentences, or documents where the format has no sentences; then spans.
COUNTS = {
    "corpora/conll2003/eng.train": (14041, 23499),
    "corpora/conll2003/eng.testa": (3250, 5942),
    "corpora/conll2003/eng.testb": (3453, 5648),
    "corpora/conllpp/conllpp_test.txt": (3453, 5702),
    "corpora/conll2002/esp.train": (8323, 18798),
    "corpora/conll2002/esp.testa": (1915, 4352),
    "corpora/conll2002/esp.testb": (1517, 3559),
    "corpora/conll2002/ned.train": (15806, 13344),
    "corpora/conll2002/ned.testa": (2895, 2616),
    "corpora/conll2002/ned.testb": (5195, 3941),
    "corpora/ieer/train.conll": (1865, 2996),
    "corpora/ieer/dev.conll": (477, 996),
    "corpora/ieer/test.conll": (483, 961),
    "corpora/meddocan/train": (500, 11333),
    "corpora/meddocan/dev": (250, 5801),
    "corpora/meddocan/test": (250, 5661),
    "corpora/ja_car_recall/causal/train": (1432, 18551),
    "corpora/ja_car_recall/causal/dev": (245, 3190),
    "corpora/ja_car_recall/causal/test": (330, 3685),
    "corpora/ja_car_recall/parts": (489, 3344),
    "corpora/ja_gsd/train.bio": (7050, 10924),
    "corpora/ja_gsd/dev.bio": (507, 795),
    "corpora/ja_gsd/test.bio": (543, 609),
    "corpora/wnut17/wnut17train.conll": (3394, 1975),
    "corpora/wnut17/emerging.dev.conll": (1009, 836),
    "corpora/wnut17/emerging.test.annotated": (1287, 1079),
    "corpora/genia/dev.jsonlines": (1765, 4714),
    "corpora/germeval/de_news_dev.tsv": (2200, 2674 + 212),
    "corpora/wikigold/wikigold.conll.txt": (1696, 3558),
    "corpora/sec_filings/FIN5.txt": (1164, 1168),
    "corpora/sec_filings/FIN3.txt": (303, 318),
    "formats/doccano/admin.jsonl": (454, 444),
    "formats/doccano/example_export.jsonl": (3, 4),
    "formats/doccano/example_overlapping.jsonl": (1, 2),
    "formats/doccano/example_relation.jsonl": (1, 4),
    "formats/label_studio/annotation_1.json": (1, 1),
    "formats/label_studio/tasks.json": (1, 0),
    "formats/prodigy/fashion_brands.jsonl": (60, 39),
    "formats/token_jsonl/skillspan.json": (200, 92),
    "formats/conllu/ja_gsd.conllu": (40, 48),
    "formats/conlleval/output.txt": (40, 539),
}


def read(shared, name):
    tag_column = "tags_skill" if "skillspan" in name else None
    return read_corpus(shared / name, ReadOptions(tag_column=tag_column))


def squeezed_spans(documents):
    return [
        ("".join(d.text[s.start : s.end].split()), s.label)
        for d in documents
        for s in d.spans or ()
    ]


@pytest.mark.parametrize("name", COUNTS)
def test_counts(shared, name):
    corpus = read(shared, name)
    units = sum(1 if d.sentences is None else len(d.sentences) for d in corpus.documents)
    left_out = spans_left_out(corpus.account)
    assert (units, len(squeezed_spans(corpus.documents)) + left_out) == COUNTS[name]
    if name.endswith("admin.jsonl"):
        assert [event.outcome for event in corpus.account] == ["moved"] * 98


@pytest.mark.parametrize("name", COUNTS)
def test_round_trips(shared, tmp_path, name):
    if "train" in name and not os.environ.get("TAGLOOM_SLOW"):
        pytest.skip("TAGLOOM_SLOW=1 takes the training splits round too")
    documents = read(shared, name).documents
    for format in WRITTEN_FORMATS:
        lost = write_corpus(tmp_path / format, documents, format)
        again = read_corpus(tmp_path / format)
        assert again.account == []
        if format == "conll":
            relations = sum(len(each.relations or ()) for each in documents)
            assert [event.code for event in lost].count("relation_not_held") == relations
            lost = [event for event in lost if event.is_about_a_span]
            assert all("overlaps" in event.reason for event in lost)
            gone = [("".join(event.text.split()), event.label) for event in lost]
            assert sorted(squeezed_spans(again.documents) + gone) == sorted(
                squeezed_spans(documents)
            )
        else:
            for before, after in zip(documents, again.documents, strict=True):
                assert meaning(after) == meaning(before)
                assert (after.id, after.text, after.meta) == (before.id, before.text, before.meta)
        if format in ("conll", "tagloom") and documents[0].sentences:
            assert words(again.documents) == words(documents)


def words(documents):
    return [(sentence.words, sentence.pos) for sentence in sentences_of(documents)]
