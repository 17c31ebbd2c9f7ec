"""How often equal systems get a false verdict, and how often a one-point gain is found.

    python -m benchmarks.verdicts [--trials 1000]

Simulated documents vary in length and difficulty. A system has its own luck on each document,
which no seed changes; a seed shifts all documents at once, and has its own luck too. With
folds, it shifts each fold's documents apart.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from tagloom.evaluation.counts import SplitCounts
from tagloom.evaluation.verdict import Verdict, judge

SPANS_A_DOCUMENT = 20
BASE_LOGIT = 2.2  # F near .87
DIFFICULTY_SD, SYSTEM_LUCK_SD = 0.8, 0.3
SHARED_ERRORS = 0.8  # the chance that a run meets a span just as every other run does
RESAMPLES = 200  # fewer than a real verdict uses, which only adds noise


@dataclass(frozen=True)
class Setting:
    documents: int
    seeds: int = 1
    seed_sd: float = 0.0  # in F, on top of what a run's luck on single spans gives
    comparisons: int = 1
    steady_baseline: bool = False  # breaks the method's assumption of equal seed spread
    folds: int = 0


SETTINGS = [
    *(Setting(documents) for documents in (8, 20, 50, 200, 1000)),
    Setting(20, comparisons=5),
    Setting(200, comparisons=5),
    Setting(20, seeds=2, comparisons=3),
    Setting(200, seeds=2, comparisons=3),
    Setting(20, seeds=2, seed_sd=0.02),
    Setting(20, seeds=2, seed_sd=0.02, comparisons=3),
    Setting(200, seeds=2, seed_sd=0.003),
    Setting(200, seeds=2, seed_sd=0.003, comparisons=3),
    Setting(200, seeds=2, seed_sd=0.02),
    Setting(200, seeds=3, seed_sd=0.003),
    Setting(200, seeds=3, seed_sd=0.02, comparisons=3),
    Setting(200, seeds=5, seed_sd=0.003),
    Setting(1000, seeds=3, seed_sd=0.003),
    Setting(200, seeds=2, seed_sd=0.01, steady_baseline=True),
    Setting(200, seeds=2, seed_sd=0.03, steady_baseline=True),
    Setting(200, seeds=3, seed_sd=0.01, comparisons=3, steady_baseline=True),
    # A corpus of 200 or 1,000 documents: 15% of it held out, or all of it in folds.
    *(
        setting
        for documents in (200, 1000)
        for seed_sd in (0.003, 0.01, 0.02)
        for setting in (
            Setting(documents * 15 // 100, seeds=3, seed_sd=seed_sd, comparisons=2),
            Setting(documents, seed_sd=seed_sd, comparisons=2, folds=5),
        )
    ),
    Setting(30, seed_sd=0.02, folds=5),
    Setting(200, seed_sd=0.03, steady_baseline=True, folds=5),
]


def logit_for(points: float) -> float:
    """The shift that raises the expected F by `points`."""
    luck = np.random.default_rng(0).normal(0, np.hypot(DIFFICULTY_SD, SYSTEM_LUCK_SD), 20_000)
    shifts = np.linspace(0, 0.5, 26)
    scores = expit(BASE_LOGIT + luck + shifts[:, None]).mean(axis=1)
    return float(np.interp(scores[0] + points / 100, scores, shifts))


POINT = logit_for(1)


def simulate(setting: Setting, gain: float, random: np.random.Generator) -> list[SplitCounts]:
    """The baseline, then the candidates. The first candidate is `gain` points better."""
    sizes = np.ceil(random.lognormal(np.log(SPANS_A_DOCUMENT) - 0.35, 0.8, setting.documents))
    gold = sizes.astype(np.int64)
    starts = np.cumsum(gold) - gold
    difficulty = BASE_LOGIT + random.normal(0, DIFFICULTY_SD, len(gold))
    # For each span: whether it is missed, and whether a wrong span is found beside it.
    common = random.random((2, 1, gold.sum()), np.float32)
    systems, trained = [], max(1, setting.folds)
    folds = np.arange(len(gold)) % trained
    for system in range(1 + setting.comparisons):
        seed_sd = 0 if system == 0 and setting.steady_baseline else setting.seed_sd
        logits = difficulty + random.normal(0, SYSTEM_LUCK_SD, len(gold))
        luck = random.normal(0, 100 * seed_sd * POINT, (setting.seeds, trained))
        logits = logits + luck[:, folds]
        chance = np.repeat(expit(logits + (system == 1) * gain * POINT), gold, axis=1)
        own = random.random((2, setting.seeds, gold.sum()), np.float32)
        redrawn = (own - SHARED_ERRORS) / (1 - SHARED_ERRORS)
        errors = np.where(own < SHARED_ERRORS, common, redrawn) > chance
        missed, spurious = np.add.reduceat(errors, starts, axis=2, dtype=np.int32)
        counts = _counts(gold - missed, spurious, gold)
        systems.append(replace(counts, folds=folds) if setting.folds else counts)
    return systems


def _counts(
    correct: NDArray[np.int64], spurious: NDArray[np.int32], gold: NDArray[np.int64]
) -> SplitCounts:
    counts = np.stack(np.broadcast_arrays(correct, correct + spurious, gold), axis=-1)
    runs = tuple(map(str, range(len(correct))))
    return SplitCounts(runs, "document", counts[:, :, None].astype(np.int32))


def trial_verdicts(setting: Setting, gain: float, trials: int) -> list[list[Verdict]]:
    random, found = np.random.default_rng(1), []
    for _ in range(trials):
        base, *candidates = simulate(setting, gain, random)
        verdicts = judge({at: (base, each) for at, each in enumerate(candidates)}, RESAMPLES)
        found.append(list(verdicts.values()))
    return found


def false_rate(trials: Sequence[Sequence[Verdict]]) -> float:
    return fmean(any(each.verdict != "cannot tell" for each in trial) for trial in trials)


def power(trials: Sequence[Sequence[Verdict]]) -> float:
    return fmean(trial[0].verdict == "helps" for trial in trials)


def main() -> None:
    parser = argparse.ArgumentParser(description="Simulate the verdict's error rate and power.")
    parser.add_argument("--trials", type=int, default=1000, help="for each false-verdict rate")
    trials = parser.parse_args().trials
    print(
        "| test documents | runs | seed sd (points) | comparisons | false | power, +1 point "
        "| interval, points each way |"
    )
    print("|---:" * 7 + "|")
    for each in SETTINGS:
        equal = trial_verdicts(each, 0, trials)
        cells = (
            each.documents,
            f"{each.folds} folds" if each.folds else each.seeds,
            f"{100 * each.seed_sd:g}" + " (baseline 0)" * each.steady_baseline,
            each.comparisons,
            f"{false_rate(equal):.1%}",
            f"{power(trial_verdicts(each, 1, max(1, trials // 4))):.0%}",
            f"{50 * fmean(trial[0].high - trial[0].low for trial in equal):.1f}",
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
