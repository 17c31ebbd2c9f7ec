"""`train.spelling` and `train.balance`."""

from dataclasses import replace

import numpy as np
import pytest

from tagloom.encoders.passage import SEPARATOR
from tagloom.models.augment.build import build_examples
from tagloom.models.augment.settings import ViewSettings
from tagloom.models.augment.view import Excerpt, View, plain_view
from tagloom.models.neural.balance import choose_penalty
from tagloom.models.neural.dev import scored_batches, span_counts
from tagloom.models.neural.flags import spelling_of
from tagloom.models.neural.settings import TrainSettings
from tagloom.models.neural.train import new_state, train_network
from tagloom.text.document import Span
from tagloom.text.scores import Counts
from tests.tiny import document, record_of_width

WORDS = ["at", "night", "bill", "left"]


def read(passage):
    """As an uncased encoder would."""
    return np.eye(len(WORDS), dtype=np.float16)[[WORDS.index(word.lower()) for word in passage]]


def sentence(name, labelled):
    return document([["at", "night", name, "left"]], [[Span(2, 3, "Name")] * labelled])


def dev_counts(train, dev, tmp_path, other=None, **keys):
    views, joint = ViewSettings(), None
    if other:
        spans = [tuple(replace(span, label="Name|O") for span in each.spans) for each in train]
        relabelled = [replace(each, spans=own) for each, own in zip(train, spans, strict=True)]
        views, joint = ViewSettings(other=other), (relabelled, [])
    built = build_examples({"train": train, "dev": dev, "test": []}, ["Name"], views, joint)
    small = {"projection": 8, "hidden": 8, "dropout": 0, "output_dropout": 0, "min_updates": 60}
    settings = TrainSettings(learning_rate=0.05, precision="float32", **small, **keys)
    state = new_state(built.scheme, record_of_width(len(WORDS)), settings, 1)
    examples = built.parts["train"], built.parts["dev"]
    network, _ = train_network(state, *examples, read, 1, tmp_path / "checkpoint")
    return span_counts(network, list(scored_batches(network, examples[1], read)))


def test_spelling_shows_the_case_that_the_vectors_lack(tmp_path):
    both = [sentence("Bill", True), sentence("bill", False)]
    assert dev_counts(both * 4, both, tmp_path).f1 < 1
    assert dev_counts(both * 4, both, tmp_path, spelling=True).f1 == 1


def test_spelling_tells_shapes_apart_and_ignores_width():
    def flags(*words):
        return [tuple(row) for row in spelling_of([plain_view(words)])]

    kinds = flags("pump", "Pump", "PUMP", "P101", "101", "-", "配管")
    assert len(set(kinds)) == len(kinds)
    assert flags("Ｐ１０１", "℃") == flags("P101", "°C")


def test_positions_that_are_not_words_have_no_spelling():
    view = View((Excerpt(("Pump", SEPARATOR, 7), 0, 3), Excerpt((), 0, 1)), (0, -1, -1, -1))
    assert spelling_of([view]).any(axis=1).tolist() == [True, False, False, False]


@pytest.mark.parametrize("other", [None, "summed"])
def test_balance_finds_a_span_that_training_often_left_unlabelled(other, tmp_path):
    train = [sentence("bill", at < 3) for at in range(10)]
    dev = [sentence("bill", True)]
    assert dev_counts(train, dev, tmp_path, other) == Counts(0, 0, 1)
    assert dev_counts(train, dev, tmp_path, other, balance=True) == Counts(1, 1, 1)


def test_the_penalty_is_the_least_with_the_best_f_that_finds_no_more_spans_than_dev_has():
    found = {0: Counts(4, 5, 10), 1: Counts(7, 9, 10), 2: Counts(7, 9, 10), 3: Counts(10, 11, 10)}
    assert choose_penalty(found) == 1
    assert choose_penalty({0: Counts(5, 12, 10), 1: Counts(9, 13, 10)}) == 0
