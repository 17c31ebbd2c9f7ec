"""What the models and the rest of the corpus say about each word of one split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tagloom.evaluation.review.phrases import PhraseIndex, folded
from tagloom.evaluation.review.pooling import Table, fit_weights, pool, sums_of_others, translate
from tagloom.text.document import Document

# A model's log probabilities enter twice, cut off at each of these. The two weights then
# say both how far to trust the model and how much its extreme confidence is worth.
FLOORS = (1e-2, 1e-6)
PSEUDO_COUNT = 0.1
# Whoever mislabels a phrase once tends to repeat it in that document, so its labels there are
# weaker evidence than their fit to the given tags suggests.
SAME_DOCUMENT_TRUST = 0.2


@dataclass(frozen=True, slots=True)
class Opinion:
    """One system's marginals on a split that it was not trained on, averaged over its runs."""

    marginals: Table
    dissent: NDArray[np.float32]  # (words,): the share of views outvoted


@dataclass(frozen=True, slots=True)
class Evidence:
    scores: Table  # pooled log probabilities
    opinions: Sequence[Opinion]
    other: Table | None  # the other corpus's model, translated to our tags


def _log(table: Table, floor: float) -> Table:
    return np.asarray(np.log(table + floor), np.float32)


def _model_clues(opinions: Sequence[Opinion]) -> list[tuple[Table, float]]:
    """Each clue with its starting weight."""
    clues = []
    for opinion in opinions:
        share = 1 / (len(FLOORS) * len(opinions))
        clues += [(_log(opinion.marginals, floor), share) for floor in FLOORS]
        if opinion.dissent.any():
            # Speaks only where the views agree.
            agreement = 1 - opinion.dissent[:, None]
            clues.append((agreement * _log(opinion.marginals, FLOORS[0]), 0.0))
    return clues


def _word_groups(documents: Sequence[Document]) -> NDArray[np.int64]:
    """A number for each word, shared by its repeats in the same document."""
    numbers: dict[tuple[int, str], int] = {}
    return np.array(
        [
            numbers.setdefault((place, word), len(numbers))
            for place, document in enumerate(documents)
            for sentence in document.sentences or ()
            for word in folded(sentence)
        ],
        np.int64,
    )


def weigh(
    documents: Sequence[Document],
    given: NDArray[np.int64],
    opinions: Sequence[Opinion],
    other_marginals: Table | None,
    phrases: PhraseIndex,
) -> Evidence:
    """Pool the models, then add what they and the labels say about repeats of each word."""
    clues = _model_clues(opinions)
    other = None
    if other_marginals is not None:
        other = translate(other_marginals, given, opinions[0].marginals.shape[1])
        clues.append((_log(other, FLOORS[0]), 0.0))
    tables, start = zip(*clues, strict=True)
    models = pool(tables, fit_weights(tables, start, given))

    repeats = sums_of_others(np.exp(models), _word_groups(documents))
    far, near = phrases.votes(documents)
    tables = (models, *(_log(counts, PSEUDO_COUNT) for counts in (repeats, far, near)))
    weights = fit_weights(tables, (1.0, 0.2, 0.2, 0.2), given)
    weights[-1] *= SAME_DOCUMENT_TRUST
    return Evidence(pool(tables, weights), opinions, other)
