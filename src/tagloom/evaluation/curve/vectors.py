"""The curve's learner where a variant has stored a vector for each word: a linear tagger."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagloom.encoders.store import VectorStore
from tagloom.evaluation.curve.fits import Learner, Trial
from tagloom.models.augment.examples import load_examples, views_by_sentence
from tagloom.models.augment.view import View
from tagloom.models.probe.linear import LinearTagger
from tagloom.text.document import Span


def stored_vectors(views: Path, store: VectorStore) -> list[NDArray[np.float32]]:
    """Each training sentence's, summed over the encoder's layers to make the fits quick."""
    record = store.record()
    layers = record.layers if record.width % record.layers == 0 else 1

    def vectors(own: Sequence[View]) -> NDArray[np.float32]:
        found = np.zeros((1 + max(max(view.origin) for view in own), record.width), np.float32)
        for view in own[::-1] if len(set(own[0].origin) - {-1}) < len(found) else own[:1]:
            origin, done = np.array(view.origin), 0
            for passage, start, stop in view.excerpts:
                places, done = origin[done : done + stop - start], done + stop - start
                if passage:
                    found[places[places >= 0]] = store.read(passage)[start:stop][places >= 0]
        summed: NDArray[np.float32] = found.reshape(len(found), layers, -1).sum(axis=1)
        return summed

    return list(map(vectors, views_by_sentence(load_examples(views, "train"))))


def linear_learner(
    vectors: Sequence[NDArray[np.float32]], gold: Sequence[Sequence[Span]]
) -> Learner:
    tagger = LinearTagger(vectors, gold)

    def learn(trials: Sequence[Trial]) -> Iterator[list[tuple[Span, ...]]]:
        return (tagger.spans(learned, tested) for learned, tested in trials)

    return learn
