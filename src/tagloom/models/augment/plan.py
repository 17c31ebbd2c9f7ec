"""How views are made and voted on, as a saved model stores it."""

import math
from typing import Literal

from pydantic import PositiveInt

from tagloom.core.stored import Stored


class CycleLength(Stored):
    """The three forms of `views.f` as one sum. Each leaves the others' terms at zero."""

    a: float = 0
    b: float = 0
    size: int = 0
    step: PositiveInt | None = None

    def positions(self, words: int) -> int:
        steps = math.ceil(words / self.step) if self.step else 1
        return math.ceil(self.a * words + self.b) + self.size * steps


class ViewPlan(Stored):
    """All that making views may read, in training too, so that tagging cannot differ from it."""

    method: Literal["plain", "cycle", "randpad", "context", "mention"]
    n_aug: PositiveInt
    f: CycleLength
    n_pad: int
    pads: Literal["words", "vectors"]
    window: int
    vectors: Literal["encode", "reuse"]
    seed: int


class VotePlan(Stored):
    rule: Literal["hard", "soft"]
