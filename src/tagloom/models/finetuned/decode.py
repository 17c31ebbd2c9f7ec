"""From the chance of each candidate in a sentence to its spans."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tagloom.models.predictions import SentencePrediction, from_spans
from tagloom.text.document import Span
from tagloom.text.tags import tag_set

LEAST_CHANCE = 0.5
# Where a span's edges are in doubt, the shorter reading would else pass for a span inside it.
LEAST_NESTED_CHANCE = 0.9
_NEGLIGIBLE = 1e-4

Chances = NDArray[np.float32]  # (words, widths, labels)


def _candidates(chances: Chances, labels: Sequence[str], least: float) -> list[Span]:
    """The likeliest first."""
    places = np.argwhere(chances > least).tolist()
    found = [Span(at, at + w + 1, labels[n], float(chances[at, w, n])) for at, w, n in places]
    return sorted(found, key=lambda span: -(span.score or 0.0))


def chosen_spans(
    chances: Chances, labels: Sequence[str], nestings: Collection[tuple[str, str]]
) -> list[Span]:
    """Each that is likely, unless it clashes with a likelier one."""

    def holds(outer: Span, inner: Span) -> bool:
        is_inside = outer.start <= inner.start and inner.end <= outer.end
        return is_inside and (outer.label, inner.label) in nestings

    chosen: list[Span] = []
    for span in _candidates(chances, labels, LEAST_CHANCE):
        met, chance = [*filter(span.overlaps, chosen)], span.score or 0.0
        may_nest = all(holds(span, each) or holds(each, span) for each in met)
        if not met or (may_nest and chance > LEAST_NESTED_CHANCE):
            chosen.append(replace(span, score=round(chance, 4)))
    return sorted(chosen)


def prediction_of(
    chances: Chances, labels: Sequence[str], nestings: Collection[tuple[str, str]]
) -> SentencePrediction:
    """Flat spans' marginals also hold the candidates that lost, for a student to learn from."""
    spans, tags = chosen_spans(chances, labels, nestings), tag_set(labels)
    if nestings:
        return from_spans(spans, len(chances), tags)
    marginals = np.zeros((len(chances), len(tags)), np.float32)
    marginals[:, 1::2] = chances.sum(axis=1)
    # (words, widths, labels): of the candidates that start at a word, those at least so wide.
    reaching = chances[:, ::-1].cumsum(axis=1)[:, ::-1]
    for step in range(1, min(reaching.shape[:2])):
        marginals[step:, 2::2] += reaching[:-step, step]
    marginals[:, 0] = np.maximum(_NEGLIGIBLE, 1 - marginals.sum(axis=1))
    return SentencePrediction(tuple(spans), marginals / marginals.sum(axis=1, keepdims=True))
