"""Pool several opinions on each word's tag, trusting each as far as the corpus bears it out.

The pool is log-linear: a tag's score is a weighted sum of clues, which are mostly log
probabilities. The weights maximise the likelihood of the given tags, allowing that some are
wrong. There are only a few weights, so no single wrong tag can be learned.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

Table = NDArray[np.float32]  # (words, tags)

NOISE = 0.01  # the share of tags assumed wrong
FIT_CELLS = 400_000  # words times tags: ample for a few weights, and quick
SHRINKAGE = 2.0  # towards the starting weights; it matters only on a small split


def fit_weights(
    clues: Sequence[Table], start: Sequence[float], given: NDArray[np.int64]
) -> NDArray[np.float64]:
    """A weight of zero or more for each clue."""
    words, tags = clues[0].shape
    rows = np.linspace(0, words - 1, min(words, FIT_CELLS // tags)).astype(np.int64)
    sample = np.stack([clue[rows] for clue in clues], axis=-1).astype(np.float64)
    observed = (np.arange(len(rows)), given[rows])
    prior = np.array(start)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        pooled = softmax(sample @ weights, axis=1)
        clean = (1 - NOISE) * pooled[observed]
        likelihood = clean + NOISE / tags
        pooled[observed] -= 1
        pooled *= (clean / likelihood)[:, None]  # a tag that looks wrong pulls little
        drift = weights - prior
        value = -np.log(likelihood).sum() + SHRINKAGE * drift @ drift
        return value, np.tensordot(pooled, sample, 2) + 2 * SHRINKAGE * drift

    bounds = [(0, None)] * len(clues)
    fitted = minimize(loss, prior, jac=True, bounds=bounds, options={"ftol": 1e-6})
    return np.asarray(fitted.x)


def pool(clues: Sequence[Table], weights: NDArray[np.float64]) -> Table:
    """Log probabilities of each word's tags."""
    total = np.zeros_like(clues[0])
    for clue, weight in zip(clues, weights, strict=True):
        total += np.float32(weight) * clue
    return np.asarray(log_softmax(total, axis=1), np.float32)


def translate(marginals: Table, given: NDArray[np.int64], tags: int) -> Table:
    """Turn marginals in another scheme into ours, by how the two schemes' tags co-occur."""
    together = np.zeros((tags, marginals.shape[1]))
    np.add.at(together, given, marginals)
    together += (np.bincount(given, minlength=tags) / len(given))[:, None]
    return np.asarray(marginals @ (together / together.sum(axis=0)).T, np.float32)


def sums_of_others(values: Table, groups: NDArray[np.int64]) -> Table:
    """For each row, the sum of the other rows in its group."""
    totals = np.zeros((groups.max() + 1, values.shape[1]))
    np.add.at(totals, groups, values)
    return np.asarray(np.maximum(totals[groups] - values, 0), np.float32)
