"""Every system's scores and verdicts, and the run that each saved model is."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from tagloom.core.files import read_json, write_json
from tagloom.corpus.resampling import Resampling
from tagloom.evaluation.bootstrap import MEASURES, after_choosing, f1_of, intervals, measures
from tagloom.evaluation.counts import GOLD, SplitCounts, SystemScores, score_system
from tagloom.evaluation.estimate import Estimate
from tagloom.evaluation.mcnemar import McNemar, compare_predictions
from tagloom.evaluation.verdict import Verdict, judge
from tagloom.models.predictions import load_spans
from tagloom.models.systems import ONLY_RUN, System
from tagloom.text.document import Document
from tagloom.text.match_rule import Match
from tagloom.text.scores import inner_recall

SPLITS = ("test", "dev", "cv")
CLEAR_GAIN = 0.01  # a smaller one changes sign between two dev splits of one small corpus
STEEP_LEARNING = 1 / 3  # errors fall as a power of the labels, and seldom a higher one

Record = dict[str, Any]


class Result(BaseModel):
    """One system's. It is chosen on dev or cv, and tested on test or, failing that, on cv."""

    system: System
    f1: dict[str, dict[str, float]]  # by split, then by run
    scores: list[Record]  # for each split: all labels together, whose label is None, then each
    estimates: dict[str, Estimate]  # on the tested split, by run
    verdicts: dict[str, Verdict] = {}  # by split, against `system.against`
    mcnemar: McNemar | None = None
    inner_recall: float | None = None  # of test spans that lie inside or across another

    @property
    def held_out_name(self) -> str:
        return "cv" if "cv" in self.f1 else "dev"

    @property
    def held_out_f1(self) -> float:
        return float(np.mean(list(self.f1[self.held_out_name].values())))

    @property
    def best_run(self) -> str:
        by_run = self.f1[self.held_out_name]
        return max(by_run, key=by_run.__getitem__)

    @property
    def tested_name(self) -> str:
        return _tested(self.f1)

    def rows(self, split: str) -> list[Record]:
        return [row for row in self.scores if row["split"] == split]

    @property
    def too_few(self) -> bool:
        """Whether it was tested on too little text for a score to be shown."""
        return any(each.too_few for each in self.estimates.values())

    @property
    def test_rows(self) -> list[Record]:
        return self.rows(self.tested_name)

    @property
    def test(self) -> Record:
        return self.test_rows[0]


class Choice(BaseModel):
    system: str
    run: str
    # Where it was chosen on the very text that tests it: the scores to expect on new text.
    corrected: dict[str, float] | None = None


class Summary(BaseModel):
    match: Match
    results: dict[str, Result]  # by the system's name
    models: dict[str, Choice]  # by the model's folder

    def saved_as(self, model: str) -> tuple[Result, str]:
        choice = self.models[model]
        return self.results[choice.system], choice.run

    def headline(self, model: str) -> Record:
        return self.models[model].corrected or self.saved_as(model)[0].test

    def estimate(self, model: str) -> Estimate:
        """Of the very run that is saved, where `headline` is the mean of its system's runs."""
        result, run = self.saved_as(model)
        return Estimate.model_validate(
            dict(result.estimates[run]) | (self.models[model].corrected or {})
        )

    @property
    def out_of_fold(self) -> bool:
        """Whether the text on which the models were chosen is also what tests them."""
        return any(choice.corrected for choice in self.models.values())

    @property
    def held_out_name(self) -> str:
        return self.saved_as("model")[0].held_out_name

    def listed(self) -> list[Result]:
        """Those on the user's own corpus. Two systems have one title only if they are equal."""
        by_title: dict[str, Result] = {}
        for result in self.results.values():
            if result.system.corpus == "a":
                by_title.setdefault(result.system.title, result)
        return list(by_title.values())

    def against(self, result: Result) -> System:
        return self.results[str(result.system.against)].system

    def save(self, path: Path) -> None:
        write_json(path, self.model_dump(mode="json"))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate(read_json(path))


def evaluate(
    systems: Sequence[System],
    corpora: Mapping[str, Resampling],
    match: Match,
    models: Mapping[str, str | None],
) -> Summary:
    """`models` is as `layout.MODELS`."""
    by_name = {system.name: system for system in systems}
    plans = {system.name: system.own_rounds(corpora[system.corpus]) for system in systems}

    def said(system: System, split: str, plan: Resampling, run: str) -> list[Document]:
        ids = {each.id for each in plan.scored[split]}
        return [each for each in load_spans(system.predictions(run), split) if each.id in ids]

    def score(system: System, plan: Resampling) -> SystemScores:
        runs = {run: {s: said(system, s, plan, run) for s in plan.scored} for run in system.runs}
        return score_system(plan.scored, runs, match, plan.folds)

    partial = (each for each in systems if each.first_round_only)
    bases = {each.name: score(by_name[str(each.against)], plans[each.name]) for each in partial}
    summary = summarise([(each, score(each, plans[each.name])) for each in systems], models, bases)
    for system in systems:
        result, plan = summary.results[system.name], plans[system.name]
        split, gold = plan.tested_name, plan.scored[plan.tested_name]
        runs = [said(system, split, plan, run) for run in system.runs]
        result.inner_recall = inner_recall(gold, runs, match)
        if system.mcnemar_against:
            before = said(by_name[system.mcnemar_against], split, plan, ONLY_RUN)
            result.mcnemar = compare_predictions(gold, before, runs[0], match)
    return summary


def summarise(
    scored: Sequence[tuple[System, SystemScores]],
    models: Mapping[str, str | None],
    bases: Mapping[str, SystemScores] | None = None,
) -> Summary:
    """`bases` has, for a system that is scored on one round, its rival's scores on that round."""
    results = {system.name: _result(system, scores) for system, scores in scored}
    counts = {system.name: scores.splits for system, scores in scored}
    against = {s.name: counts[s.against] for s, _ in scored if s.against in counts}
    against |= {name: scores.splits for name, scores in (bases or {}).items()}
    for family in {system.entry[0] for system, _ in scored}:
        for split in ("test", "cv"):
            pairs = {
                system.name: (against[system.name][split], scores.splits[split])
                for system, scores in scored
                if system.entry[0] == family and system.name in against and split in scores.splits
            }
            for name, verdict in judge(pairs).items():
                results[name].verdicts[split] = verdict
    own = [each for each in results.values() if each.system.corpus == "a"]
    choices = {}
    for model, kind in models.items():
        of_kind = [
            e for e in own if (e.system.kind == kind if kind else e.system.role != "student")
        ]
        if not (rivals := _rivals(of_kind)):
            continue
        best, tested = _best_of(rivals), [counts[e.system.name][e.tested_name] for e in rivals]
        corrected = None if tested[0].folds is None else _corrected(best, rivals, tested)
        choices[model] = Choice(system=best.system.name, run=best.best_run, corrected=corrected)
    return Summary(match=scored[0][1].match, results=results, models=choices)


def _tested(splits: Container[str]) -> str:
    return next(split for split in SPLITS if split in splits)


def _rivals(results: Iterable[Result]) -> list[Result]:
    """Those that may be saved: the ones that can tag new text, if any can."""
    allowed = [each for each in results if each.system.role != "reference"]
    return [each for each in allowed if not each.system.unusable] or allowed


def _handicap(result: Result) -> float:
    return CLEAR_GAIN if result.system.role == "challenger" else 0.0


def _best_of(rivals: Iterable[Result]) -> Result:
    """By mean held-out F. A tie goes to a baseline."""
    return max(
        rivals,
        key=lambda each: (each.held_out_f1 - _handicap(each), each.system.against is None),
    )


def _corrected(
    best: Result, rivals: Sequence[Result], tested: Sequence[SplitCounts]
) -> dict[str, float]:
    """Never above the winner's own F, and never with a narrower interval than its own.

    The interval's top allows for the fold's worth of labels that only the saved model has.
    """
    errors_left = (1 - 1 / len(np.unique(np.asarray(tested[0].folds)))) ** STEEP_LEARNING
    expected, low, high = after_choosing([e.totals for e in tested], list(map(_handicap, rivals)))
    own, scores = best.test, {}
    for at, measure in enumerate(MEASURES):
        scores[measure] = expected[at] if expected[-1] < own["f1"] and rivals[1:] else own[measure]
        scores[f"{measure}_low"] = min(low[at], own[f"{measure}_low"])
        scores[f"{measure}_high"] = 1 - errors_left * (1 - max(high[at], own[f"{measure}_high"]))
    return {key: round(float(value), 4) for key, value in scores.items()}


def _result(system: System, scores: SystemScores) -> Result:
    f1 = {
        split: dict(zip(held.runs, f1_of(held.totals.sum(axis=1)), strict=True))
        for split, held in scores.splits.items()
    }
    rows = [row for split in SPLITS if split in f1 for row in score_rows(scores, split)]
    tested = scores.splits[_tested(f1)]
    estimates = {run: Estimate.of(tested, run) for run in tested.runs}
    return Result(system=system, f1=f1, scores=rows, estimates=estimates)


def score_rows(system: SystemScores, split: str) -> Iterator[Record]:
    held = system.splits[split]
    counts = np.concatenate([held.totals[:, :, None], held.counts], axis=2)
    totals = counts.sum(axis=1)  # (runs, 1 + labels, 3)
    by_run = measures(totals)
    spread = by_run.std(axis=0, ddof=1) if len(by_run) > 1 else None
    low, high = intervals(counts)
    columns = {"": by_run.mean(axis=0), "_sd": spread, "_low": low, "_high": high}
    for index, label in enumerate([None, *system.labels]):
        if label is None or totals[:, index].any():
            yield {
                "split": split,
                "label": label,
                "gold": int(totals[0, index, GOLD]),
            } | {
                measure + suffix: None if values is None else round(float(values[index, at]), 4)
                for at, measure in enumerate(MEASURES)
                for suffix, values in columns.items()
            }
