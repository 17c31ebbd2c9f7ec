"""`train.spelling` and `train.balance`."""

import numpy as np
import pytest

from tagloom.encoders.encoder import Encoder
from tagloom.encoders.extract import extract
from tagloom.encoders.passage import SEPARATOR
from tagloom.encoders.settings import EncoderSettings
from tagloom.encoders.store import VectorStore
from tagloom.models.augment.ballots import HELD_OUT_FILE, load_ballots
from tagloom.models.augment.build import build_examples
from tagloom.models.augment.settings import ViewSettings
from tagloom.models.augment.view import Excerpt, View, plain_view
from tagloom.models.neural.balance import choose_penalty
from tagloom.models.neural.blueprint import FINAL
from tagloom.models.neural.dev import count_spans, scored_batches, span_counts
from tagloom.models.neural.flags import spelling_of
from tagloom.models.neural.network import load_network
from tagloom.models.neural.runs import VariantRun
from tagloom.models.neural.settings import TrainSettings
from tagloom.models.neural.train import new_state, train_network
from tagloom.text.document import Span
from tagloom.text.scores import Counts
from tests.models.resamplings import with_dev
from tests.tiny import document, record_of_width

WORDS = ["at", "night", "bill", "left"]
SMALL = {"projection": 8, "hidden": 8, "dropout": 0, "output_dropout": 0, "min_updates": 60}
SMALL |= {"learning_rate": 0.05, "precision": "float32"}


def read(passage):
    """As an uncased encoder would."""
    return np.eye(len(WORDS), dtype=np.float16)[[WORDS.index(word.lower()) for word in passage]]


def sentence(name, labelled, number=0, label="Name"):
    return document([["at", "night", name, "left"]], [[Span(2, 3, label)] * labelled], number)


def dev_counts(train, dev, tmp_path, **keys):
    built = build_examples(with_dev(train, dev), ["Name"], ViewSettings()).own
    state = new_state(built.scheme, record_of_width(len(WORDS)), TrainSettings(**SMALL, **keys), 1)
    examples = built.parts["train"], built.parts["held-out"]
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


@pytest.mark.parametrize("other", ["none", "summed"])
def test_balance_finds_a_span_that_training_often_left_unlabelled(other, tiny_encoder, tmp_path):
    train, joint = (
        [sentence("bill", at < 3, at, label) for at in range(10)] for label in ("Name", "Name|O")
    )
    plan, by_fit = with_dev(train, [sentence("bill", True, "dev")]), {"dev": (joint, [])}
    built = build_examples(
        plan, ["Name"], ViewSettings(other=other), by_fit if other != "none" else None
    )
    views, vectors, checkpoints = (tmp_path / each for each in ("views", "vectors", "checkpoints"))
    built.save(views)
    extract(
        built.passages(), Encoder(EncoderSettings(name=tiny_encoder)), tmp_path / "cache", vectors
    )
    dev, trained = built.own.parts["held-out"], tmp_path / "trained"
    for balance, expected in ((False, Counts(0, 0, 1)), (True, Counts(1, 1, 1))):
        settings = TrainSettings(**SMALL, balance=balance)
        VariantRun(views, vectors, checkpoints, settings, 1).train(trained)
        ballots = load_ballots(trained / HELD_OUT_FILE)
        assert count_spans(dev, ballots, built.own.scheme.own_tags) == expected
        saved = load_network(trained / FINAL)
        batches = list(scored_batches(saved, dev, VectorStore(vectors).read))
        assert span_counts(saved, batches) == expected


def test_the_penalty_is_the_least_with_the_best_f_that_finds_no_more_spans_than_dev_has():
    found = {0: Counts(4, 5, 10), 1: Counts(7, 9, 10), 2: Counts(7, 9, 10), 3: Counts(10, 11, 10)}
    assert choose_penalty(found) == 1
    assert choose_penalty({0: Counts(5, 12, 10), 1: Counts(9, 13, 10)}) == 0
