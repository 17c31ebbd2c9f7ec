"""What held-out spans say of scores: the chance of being right, and the precision above each."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagloom.tagging.manifest import CONFIDENCE, Calibration, HeldOut, Step

# Raw scores have four decimals, so this is where "certain" stands on the log-odds scale.
_EDGE = 5e-5
_KNOTS = 61
# Imaginary spans whose raw scores are true. They decide the curve where dev says little,
# and give the fit both classes when every dev span is right, or wrong.
_PRIOR_SCORES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
_BINS = 10
_STRICT_CONFIDENCE = 0.995
_BOUND_STEPS = 200  # so that a label stores no more thresholds than this


def _log_odds(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    clipped = np.clip(scores, _EDGE, 1 - _EDGE)
    return np.log(clipped / (1 - clipped)).reshape(-1, 1)


def fit_calibration(scores: Sequence[float], right: Sequence[bool]) -> Calibration:
    """Platt scaling (Platt 1999) on the scores' log-odds, stored as points on the curve."""
    if not scores:
        return Calibration(raw=[0, 1], calibrated=[0, 1])
    # Imported here, because it takes seconds and a run without dev spans has no use for it.
    from sklearn.linear_model import LogisticRegression

    # Platt's softened targets keep a few lucky spans from giving a score of 0 or 1.
    hits, misses = sum(right), len(right) - sum(right)
    softened = np.where(right, (hits + 1) / (hits + 2), 1 / (misses + 2))
    targets = np.concatenate([softened, _PRIOR_SCORES])
    inputs = _log_odds(np.concatenate([scores, _PRIOR_SCORES]))
    model = LogisticRegression(C=1e4).fit(
        np.concatenate([inputs, inputs]),
        np.repeat([1, 0], len(inputs)),
        sample_weight=np.concatenate([targets, 1 - targets]),
    )
    reach = np.log((1 - _EDGE) / _EDGE)
    raw = np.round(1 / (1 + np.exp(-np.linspace(-reach, reach, _KNOTS))), 6)
    raw[0], raw[-1] = 0, 1
    if model.coef_[0, 0] > 0:
        calibrated = model.predict_proba(_log_odds(raw))[:, 1]
    else:  # higher scores were no better on dev, so all get the same chance
        calibrated = np.full(_KNOTS, targets.mean())
    return Calibration(raw=raw.tolist(), calibrated=np.round(calibrated, 4).tolist())


def calibration_error(scores: Sequence[float], right: Sequence[bool]) -> float | None:
    """Expected calibration error over ten bins of equal width; None without spans."""
    if not scores:
        return None
    values = np.asarray(scores)
    bins = np.minimum((values * _BINS).astype(int), _BINS - 1)
    gaps = np.bincount(bins, weights=values - np.asarray(right, float))
    return round(float(np.abs(gaps).sum()) / len(values), 4)


def precision_steps(scores: Sequence[float], right: Sequence[bool], gold: int) -> HeldOut:
    """The thresholds that beat every lower one, by the exact binomial lower bound.

    The lowest of many thresholds to pass a test has often passed by luck, so each must pass a far
    stricter one. The single best needs only the usual test, or a small label would have none.
    """
    from scipy.stats import beta

    thresholds, ranks = np.unique(scores, return_inverse=True)
    found = np.bincount(ranks)[::-1].cumsum()[::-1]
    hits = np.bincount(ranks, weights=np.asarray(right, float))[::-1].cumsum()[::-1]
    usual, bounds = (
        np.nan_to_num(beta.ppf(1 - each, hits, found - hits + 1))  # nan with no hits
        for each in (CONFIDENCE, _STRICT_CONFIDENCE)
    )
    if len(usual):
        bounds[usual.argmax()] = usual.max()
    steps: list[Step] = []
    for score, count, exact in zip(thresholds, hits, bounds, strict=True):
        bound = np.floor(round(exact * _BOUND_STEPS, 9)) / _BOUND_STEPS
        if bound > (steps[-1].bound if steps else 0):
            steps.append(Step(score=score, right=int(count), bound=bound))
    return HeldOut(gold=gold, right=sum(right), steps=steps)
