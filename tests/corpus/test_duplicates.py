import random
from itertools import pairwise

from tagloom.corpus.describe import duplicates_of
from tagloom.corpus.duplicates import find_duplicates
from tagloom.corpus.similarity import NEAR
from tagloom.text.document import Document, Span
from tagloom.text.segment import segment
from tests.corpus.test_prepare import prepared, report

LONG = "the standby feed pump was started by the night shift after the main pump had tripped twice"


def found(train, test):
    splits = {
        split: [
            segment(Document(n, text, file=split, line=n + 1), "en") for n, text in enumerate(texts)
        ]
        for split, texts in (("train", train), ("test", test))
    }
    return find_duplicates(splits, [("test", "train"), ("dev", "train")])


def test_each_kind_is_found_once_and_placed():
    train = ["Other words entirely.", LONG, "Heading\nA seal was found to leak.\nWe went home."]
    test = [
        LONG.upper(),
        LONG.replace("night", "day"),
        "Heading\nNothing else here is the same at all.\nA seal was found to leak.",
        "Quite new.",
    ]
    assert [(d.unit, d.kind, d.place.line, d.other.line) for d in found(train, test)] == [
        ("document", "duplicate", 1, 2),
        ("document", "near-duplicate", 2, 2),
        ("sentence", "duplicate", 3, 3),
    ]


def test_it_agrees_with_comparing_every_pair():
    rng = random.Random(0)
    vocabulary = [f"w{n}" for n in range(200)]
    train = [rng.choices(vocabulary, k=rng.randint(8, 40)) for _ in range(150)]
    test = [[rng.choice(vocabulary) if rng.random() < 0.08 else w for w in each] for each in train]
    pairs = [[set(pairwise(["", *words, ""])) for words in side] for side in (train, test)]
    expected = {
        index
        for index, held in enumerate(pairs[1])
        if any(len(held & seen) / len(held | seen) >= NEAR for seen in pairs[0])
    }
    assert 30 < len(expected) < 140
    twins = found(map(" ".join, train), map(" ".join, test))
    assert {each.place.document for each in twins} == expected


def test_with_folds_a_near_copy_in_the_second_corpus_is_listed():
    own, near = (Document("long", e, (Span(0, 3, "Part"),)) for e in (LONG, LONG + " again"))
    corpus = prepared([*map(report, range(30)), own], split={"folds": 3})
    [twin] = duplicates_of(corpus, prepared([near], fill_splits=False))
    assert (twin.kind, twin.place.split, twin.other.split) == (
        "near-duplicate",
        "cv",
        "other train",
    )
