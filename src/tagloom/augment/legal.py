"""BIO's rules as scores to add: 0 where a step is legal, and -inf where it is not."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagloom.corpus.tags import OUTSIDE, may_follow


def legal_transitions(tags: Sequence[str]) -> NDArray[np.float64]:
    """(from, to)."""
    return np.where([[may_follow(before, tag) for tag in tags] for before in tags], 0.0, -np.inf)


def legal_starts(tags: Sequence[str]) -> NDArray[np.float64]:
    return np.where([may_follow(OUTSIDE, tag) for tag in tags], 0.0, -np.inf)
