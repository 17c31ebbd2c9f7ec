"""A weighted mean of marginals, and the weights that make held-out tags likeliest."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagloom.models.predictions import SentencePrediction, decoded, stacked

FLOOR = 1e-6  # of a gold tag's probability, so that no one word can rule a member out
# Imaginary words that each member alone gets right. Fitted on a small split without them, weights
# do worse than equal ones.
PRIOR_WORDS = 10
LEAST_WEIGHT = 0.05  # a member below it would slow tagging for nothing
_ROUNDS = 500


def fit_weights(likelihoods: NDArray[np.float32]) -> NDArray[np.float64]:
    """From (words, members) probabilities of the gold tags to a weight for each member, by EM."""
    table = likelihoods.astype(np.float64) + FLOOR
    # Words on which all agree say nothing of the weights, and most words are such.
    table = table[np.ptp(table, axis=1) > 0.01]
    members = table.shape[1]
    weights = np.full(members, 1 / members)
    for _ in range(_ROUNDS):
        shares = table * weights
        credit = (shares / shares.sum(axis=1, keepdims=True)).sum(axis=0) + PRIOR_WORDS
        weights = credit / credit.sum()
    kept = np.where(weights >= min(LEAST_WEIGHT, weights.max()), weights, 0)
    return np.asarray((kept / kept.sum()).round(4))


def mix(
    members: Sequence[Sequence[SentencePrediction]], weights: Sequence[float], tags: Sequence[str]
) -> list[SentencePrediction]:
    """For each sentence, the best legal path through its members' weighted marginals."""
    if not (lengths := [len(each.marginals) for each in members[0]]):
        return []
    tables = (np.concatenate([each.marginals for each in member]) for member in members)
    mean = np.sum([np.float32(w) * table for w, table in zip(weights, tables, strict=True)], axis=0)
    return decoded(mean, lengths, tags)


def mix_layers(
    layers: Sequence[Sequence[Sequence[SentencePrediction]]],
    weights: Sequence[float],
    tags: Sequence[str],
) -> list[SentencePrediction]:
    return list(stacked([mix(members, weights, tags) for members in layers], tags))
