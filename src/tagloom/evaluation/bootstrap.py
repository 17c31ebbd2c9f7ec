"""Resampled counts, and intervals for precision, recall and F."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagloom.evaluation.counts import CORRECT, GOLD, PREDICTED

Floats = NDArray[np.float64]

RESAMPLES = 2000
MEASURES = ("precision", "recall", "f1")
_DRAWS_AT_ONCE = 1 << 21
_Z_95 = 1.96


def measures(counts: NDArray[Any]) -> Floats:
    """(..., 3) counts to (..., 3) precision, recall and F. Nothing over nothing is 0."""
    correct, predicted, gold = counts[..., CORRECT], counts[..., PREDICTED], counts[..., GOLD]
    totals = np.stack([predicted, gold, (predicted + gold) / 2], axis=-1)
    shares: Floats = correct[..., None] / np.where(totals > 0, totals, 1)
    return shares


def f1_of(counts: NDArray[Any]) -> Floats:
    return measures(counts)[..., 2]


def _draws(units: int, resamples: int) -> Iterator[NDArray[np.int64]]:
    """Tables of (some resamples, units): how often each is drawn. They are always the same."""
    random = np.random.default_rng(0)
    step = max(1, _DRAWS_AT_ONCE // units)
    for done in range(0, resamples, step):
        rows = min(step, resamples - done)
        drawn = random.integers(units, size=(rows, units)) + units * np.arange(rows)[:, None]
        yield np.bincount(drawn.ravel(), minlength=rows * units).reshape(rows, units)


def resampled_totals(
    counts: NDArray[Any], resamples: int = RESAMPLES, *, left_out: bool = False
) -> Floats:
    """(runs, units, ...) to (resamples, runs, ...): sums over units drawn with replacement.

    Every run gets the same draws, which pairs them. `left_out` sums the units not drawn instead.
    """
    by_unit = np.moveaxis(counts, 1, 0)
    table = by_unit.reshape(len(by_unit), -1).astype(np.float64)
    sums = [(each == 0 if left_out else each) @ table for each in _draws(len(table), resamples)]
    return np.concatenate(sums).reshape(resamples, *by_unit.shape[1:])


def after_choosing(
    systems: Sequence[NDArray[Any]], handicaps: Sequence[float], resamples: int = RESAMPLES
) -> tuple[Floats, Floats, Floats]:
    """The `measures` to expect of whichever system looks best, and their 95% intervals.

    Each resample chooses on the units that it drew, and scores its choice on the rest
    (Tsamardinos et al. 2018). A system is (runs, units, 3) counts.
    """
    seen = np.array([f1_of(resampled_totals(each, resamples)).mean(axis=1) for each in systems])
    unseen = np.array([resampled_totals(e, resamples, left_out=True).mean(axis=1) for e in systems])
    chosen = unseen[(seen.T - handicaps).argmax(axis=1), np.arange(resamples)]  # (resamples, 3)
    low, high = np.quantile(measures(chosen[chosen[:, GOLD] > 0]), [0.025, 0.975], axis=0)
    return measures(chosen.sum(axis=0)), low, high


def intervals(counts: NDArray[Any]) -> tuple[Floats, Floats]:
    """(runs, units, ..., 3) counts to the ends of 95% intervals for the mean of `measures`.

    A bootstrap of three right spans out of three is always 100%, so an interval is never
    narrower than Wilson's.
    """
    drawn = measures(resampled_totals(counts)).mean(axis=1)
    low, high = np.quantile(drawn, [0.025, 0.975], axis=0)
    wilson_low, wilson_high = _wilson(counts.sum(axis=1).mean(axis=0))
    return np.minimum(low, wilson_low), np.maximum(high, wilson_high)


def _wilson(counts: Floats) -> tuple[Floats, Floats]:
    correct, predicted, gold = counts[..., CORRECT], counts[..., PREDICTED], counts[..., GOLD]
    # F is 2J / (1 + J), where J is the share of right spans among those found or wanted.
    trials = np.stack([predicted, gold, predicted + gold - correct], axis=-1)
    right, square = correct[..., None], _Z_95**2
    reach = _Z_95 * np.sqrt(right * (trials - right) / np.maximum(trials, 1e-9) + square / 4)
    ends = (right + square / 2 + np.stack([-reach, reach])) / (trials + square)
    ends[..., 2] = 2 * ends[..., 2] / (1 + ends[..., 2])
    return ends[0].clip(0, 1), ends[1].clip(0, 1)
