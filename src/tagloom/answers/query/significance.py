"""Whether a phrase's share of some records exceeds its share of the rest by more than chance."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc, gammaincinv

Numbers = NDArray[np.float64]

FALSE_SHARE = 0.05  # the most of one column's findings that are expected to be due to chance
# Shrinkage adds this many records to those seen and to those expected, so that six records where
# one was expected do not outrank sixty where twenty were.
_PRIOR_RECORDS = 10
_SURE = 0.05  # The strength is the ratio that the true one exceeds but for this chance.


def chance_of(inside: Numbers, size: Numbers, whole: Numbers, records: float) -> Numbers:
    """That `inside` or more of a phrase's `whole` records fall among `size` of all, by luck.

    It draws with replacement, which is quick and errs on the safe side of Fisher's exact test.
    """
    draws, marked = np.minimum(size, whole), np.maximum(size, whole)
    return np.asarray(bdtrc(inside - 1, draws.astype(np.int64), marked / records))


def discoveries(chances: Numbers, weights: Numbers) -> NDArray[np.bool_]:
    """Benjamini and Hochberg's rule, with the weights of Genovese, Roeder and Wasserman.

    The weights of all tests, with any that were too hopeless to be given here, add up to 1.
    """
    weighted = chances / weights
    ordered = np.sort(weighted)
    passing = ordered[ordered <= FALSE_SHARE * np.arange(1, len(ordered) + 1)]
    return np.asarray(weighted <= passing.max(initial=-1))


def strength_of(seen: Numbers, expected: Numbers) -> Numbers:
    """A cautious ratio of seen to expected: a low quantile of its gamma posterior."""
    return np.asarray(gammaincinv(seen + _PRIOR_RECORDS, _SURE) / (expected + _PRIOR_RECORDS))
