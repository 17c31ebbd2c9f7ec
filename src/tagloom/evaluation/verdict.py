"""Whether a candidate's F is really above its baseline's.

Two things could make a difference chance: which documents were drawn, and which seeds. A
paired bootstrap measures the first, and the spread between runs the second. Each gets the t
quantile that its evidence earns, and the margins add in squares (Banerjee 1961), which holds
its level however the two variances compare. Resampling two or three seeds would not.
Out of fold, each fold is a training run on documents of its own, so the folds' spread measures
both at once. Being few, they may agree by chance: the margin is never below the bootstrap's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from math import ceil, floor, hypot, log10, sqrt
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from tagloom.core.messages import Message
from tagloom.core.prose import sentences
from tagloom.core.translation import tr
from tagloom.evaluation.bootstrap import RESAMPLES, f1_of, resampled_totals
from tagloom.evaluation.counts import CORRECT, GOLD, PREDICTED, SplitCounts

ALPHA = 0.05
_Z_POWER = 0.84  # the data asked for would settle the matter four times in five
_SAFETY = 1.05  # the bootstrap is approximate, and 5% must be a ceiling, not an average
_POINT = 0.01
# Seeds have moved F by a standard deviation of up to .018, which gives two single runs this margin.
_MOST_LUCK = 0.05
_MOST_SEEDS_TRIED = 1000
_MOST_SEEDS_STATED = 20  # beyond this, the estimate is too rough to give as a number

Key = TypeVar("Key")


@dataclass(frozen=True, slots=True)
class Verdict:
    verdict: Literal["helps", "hurts", "cannot tell"]
    difference: float  # in mean F: candidate less baseline
    low: float
    high: float
    confidence: float  # of this interval, after the correction
    comparisons: int
    unit: str
    units: int
    seeds_covered: bool
    units_needed: int | None  # for "cannot tell": the test size that would settle it
    seeds_needed: int | None  # and the seeds, where those that were run are too few
    advice_codes: tuple[Message, ...]

    @property
    def advice(self) -> str:
        return sentences(*map(str, self.advice_codes))

    @property
    def word(self) -> str:
        return tr(self.verdict)

    @property
    def may_be_luck(self) -> bool:
        return may_be_luck(self.difference, self.low, self.high, self.seeds_covered)

    def record(self) -> dict[str, Any]:
        fields = asdict(self)
        return {name: round(x, 4) if isinstance(x, float) else x for name, x in fields.items()}

    def __str__(self) -> str:
        return (
            tr(
                "{verdict}: {difference:+.2f} points of F ({confidence:.3g}% interval {low:+.2f} "
                "to {high:+.2f}). {advice}",
                verdict=self.word,
                difference=100 * self.difference,
                confidence=100 * self.confidence,
                low=100 * self.low,
                high=100 * self.high,
                advice=self.advice,
            )
        ).rstrip()


def may_be_luck(difference: float, low: float, high: float, seeds_covered: bool) -> bool:
    """Whether other seeds could undo a verdict that rests on one training run a side."""
    margin = (high - low) / 2
    return not seeds_covered and margin < abs(difference) <= hypot(margin, _MOST_LUCK)


@dataclass(frozen=True, slots=True)
class _Spread:
    """A variance, and the degrees of freedom behind it."""

    variance: float
    freedom: float

    def margin(self, alpha: float) -> float:
        if self.freedom == 0:
            return 0.0
        return _SAFETY * float(stdtrit(self.freedom, 1 - alpha / 2)) * sqrt(self.variance)


def judge(
    pairs: Mapping[Key, tuple[SplitCounts, SplitCounts]], resamples: int = RESAMPLES
) -> dict[Key, Verdict]:
    """A verdict for each (baseline, candidate), with at most a 5% chance of any false one."""
    systems = list({id(each): each for pair in pairs.values() for each in pair}.values())
    pooled = _seed_spread(systems)
    verdicts = {}
    for key, (base, candidate) in pairs.items():
        # Every system's seeds inform the spread, but steady ones must not excuse an unsteady pair.
        variance = max(pooled.variance, _seed_spread([base, candidate]).variance)
        seeds = _Spread(variance, pooled.freedom)
        verdicts[key] = _verdict(base, candidate, seeds, len(pairs), resamples)
    return verdicts


def _seed_spread(systems: Sequence[SplitCounts]) -> _Spread:
    """The variance of one run's F."""
    scores = [f1_of(system.totals.sum(axis=1)) for system in systems]
    freedom = sum(len(each) - 1 for each in scores)
    squares = sum(float(each.var()) * len(each) for each in scores)
    return _Spread(squares / max(freedom, 1), freedom)


def _fold_spread(
    base: NDArray[np.int64], candidate: NDArray[np.int64], folds: NDArray[np.int64]
) -> _Spread:
    """The variance of the difference in mean F, by how much the folds disagree."""
    by_fold = np.bincount(folds, weights=_influence(candidate) - _influence(base))
    return _Spread(len(by_fold) * float(by_fold.var(ddof=1)), len(by_fold) - 1)


def _influence(totals: NDArray[np.int64]) -> NDArray[np.float64]:
    """How far each unit pulls the mean F."""
    spans = totals[..., PREDICTED] + totals[..., GOLD]
    pulls = 2 * totals[..., CORRECT] - f1_of(totals.sum(axis=1))[:, None] * spans
    pull: NDArray[np.float64] = (pulls / spans.sum(axis=1, keepdims=True).clip(1)).mean(axis=0)
    return pull


def _document_spread(
    base: NDArray[np.int64], candidate: NDArray[np.int64], resamples: int
) -> _Spread:
    """The variance of the difference in mean F over draws of the test set."""
    units = base.shape[1]
    drawn = f1_of(resampled_totals(np.concatenate([base, candidate]), resamples))
    differences = drawn[:, len(base) :].mean(axis=1) - drawn[:, : len(base)].mean(axis=1)
    # Where a few documents carry the difference, only they are evidence (Satterthwaite 1946).
    squares = (_influence(candidate) - _influence(base)) ** 2
    unevenness = units * float(squares.var())
    freedom = 2 * float(squares.sum()) ** 2 / unevenness if unevenness else units
    variance = float(differences.var(ddof=1)) * units / max(units - 1, 1)
    return _Spread(variance, max(1.0, min(units - 1, freedom)))


def _verdict(
    base: SplitCounts, candidate: SplitCounts, seeds: _Spread, comparisons: int, resamples: int
) -> Verdict:
    alpha = ALPHA / comparisons
    before, after = base.totals, candidate.totals
    units = before.shape[1]
    difference = float(f1_of(after.sum(axis=1)).mean() - f1_of(before.sum(axis=1)).mean())
    documents = _document_spread(before, after, resamples)
    shares = 1 / len(before) + 1 / len(after)
    if base.folds is None:
        runs = _Spread(seeds.variance * shares, seeds.freedom)
        margin = hypot(documents.margin(alpha), runs.margin(alpha))
    else:
        both = _fold_spread(before, after, base.folds)
        margin = max(documents.margin(alpha), both.margin(alpha))
        # For the advice: what the documents do not explain is the luck of training.
        runs = _Spread(max(0.0, both.variance - documents.variance), both.freedom)
        seeds = _Spread(runs.variance / shares, runs.freedom)
    # F moves in steps of a span, so half a step is added, as in a continuity correction.
    margin += 0.5 / max(1, int(before[0, :, GOLD].sum()))
    # Were every unit to favour one side, chance would still do that this often.
    too_few = 2.0 ** (1 - units) > alpha
    if too_few:
        margin = 2.0
    advice, units_needed, seeds_needed = [], None, None
    settled = abs(difference) > margin
    if too_few:
        units_needed = 100
        advice.append(Message(f"too_few_{base.unit}", {"units": units_needed}))
    elif not settled:
        target = max(abs(difference), min(_POINT, margin / 2))
        seed_count = max(len(before), len(after))
        units_needed, seeds_needed = _needs(
            target, alpha, documents, units, runs, seeds, seed_count
        )
        advice.append(_advice(target, base.unit, units, units_needed, seeds_needed))
    if not seeds.freedom:
        advice.append(Message("one_run"))
    return Verdict(
        ("helps" if difference > 0 else "hurts") if settled else "cannot tell",
        difference,
        max(-1.0, difference - margin),
        min(1.0, difference + margin),
        1 - alpha,
        comparisons,
        base.unit,
        units,
        seeds.freedom > 0,
        units_needed,
        seeds_needed,
        tuple(advice),
    )


def _needs(
    target: float,
    alpha: float,
    documents: _Spread,
    units: int,
    runs: _Spread,
    seeds: _Spread,
    seed_count: int,
) -> tuple[int, int | None]:
    """The units, and the seeds if more are needed, that would show a difference of `target`."""

    def reach(spread: _Spread) -> float:
        return spread.margin(alpha) + _Z_POWER * sqrt(spread.variance)

    count = seed_count
    # Seeds may use up half of the allowance; more test data does little for their share.
    while reach(runs) > target / sqrt(2) and count < _MOST_SEEDS_TRIED:
        count += 1
        runs = _Spread(seeds.variance * 2 / count, seeds.freedom + 2 * (count - seed_count))
    allowance = max(target**2 - reach(runs) ** 2, target**2 / 2)
    needed = units
    while True:
        growth = needed / units
        larger = _Spread(documents.variance / growth, documents.freedom * growth)
        if reach(larger) ** 2 <= allowance and (needed > units or count > seed_count):
            return needed, count if count > seed_count else None
        needed = _rounded_up(needed * 1.1)


def _rounded_up(number: float) -> int:
    """To two figures, as the estimate is rough."""
    step: int = 10 ** max(0, floor(log10(number)) - 1)
    return ceil(number / step) * step


def _advice(target: float, unit: str, units: int, needed: int, seeds: int | None) -> Message:
    wants = [unit] if needed > units else []
    if seeds:
        wants.append("seeds" if seeds <= _MOST_SEEDS_STATED else "many_seeds")
    values = {"points": round(100 * target, 4), "units": needed, "times": round(needed / units, 4)}
    return Message("_".join(["needs", *wants]), values | {"seeds": seeds})
