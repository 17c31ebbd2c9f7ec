"""What twice the labels would likely give, and which labels lack examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel

from tagloom.core.translation import tr, trn

FEW_EXAMPLES = 100
MOST_NAMED = 3
# `benchmarks.loop` shows how often the range holds.
SLOWING = 0.8  # the next doubling's gain, as a share of what the cheap tagger's curve suggests
SPREAD, NOISE = 0.4, 0.015  # the range is the gain, give or take this share of it and this much F


class Point(BaseModel):
    words: int
    f1: float


class Curve(BaseModel):
    words: int  # in all the training text
    points: list[Point]  # none where there is too little text


@dataclass(frozen=True, slots=True)
class Forecast:
    now: float
    likely: float
    low: float
    high: float

    def __str__(self) -> str:
        return tr(
            "With twice the labelled text, F would likely go from {now:.0f} to between {low:.0f} "
            "and {high:.0f}.",
            now=100 * self.now,
            low=100 * self.low,
            high=100 * self.high,
        )


def forecast(points: Sequence[Point], f1: float) -> Forecast | None:
    """Errors fall as a power of the text. The cheap tagger gives that power, and the saved
    model, whose F is `f1`, the errors that are left."""
    if len({each.words for each in points}) < 3 or not points[-1].f1:
        return None
    words, errors = np.array([(each.words, max(1 - each.f1, 0.005)) for each in points]).T
    power = max(0.0, -float(np.polyfit(np.log(words), np.log(errors), 1, w=words**0.25)[0]))
    gain = (1 - f1) * (1 - 2 ** -(SLOWING * power))
    reach = SPREAD * gain + NOISE
    return Forecast(f1, f1 + gain, max(0.0, f1 + gain - reach), min(1.0, f1 + gain + reach))


def lacking_labels(
    rows: Sequence[Mapping[str, Any]], counts: Mapping[str, Mapping[str, int]]
) -> dict[str, int]:
    """The rarest of the labels that do worse than the whole, with their training spans.

    `rows` are the saved system's scores: all labels together, and then each. `counts`
    has each label's spans by split.
    """
    trained = {label: each["train"] for label, each in counts.items()}
    by_label = {row["label"]: row["f1"] for row in rows[1:]}
    weak = [
        k for k, n in trained.items() if n < FEW_EXAMPLES and by_label.get(k, 0) <= rows[0]["f1"]
    ]
    return {label: trained[label] for label in sorted(weak, key=trained.__getitem__)[:MOST_NAMED]}


def lacking_text(lacking: Mapping[str, int]) -> str:
    each = (
        trn("{label} has {count:,} example", "{label} has {count:,} examples", count, label=label)
        for label, count in lacking.items()
    )
    return tr("Some labels have little to learn from: {labels}.", labels=tr(", ").join(each))
