"""Combines systems into one, with weights that are fitted to their held-out predictions."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagloom.corpus.prepared import Prepared
from tagloom.corpus.resampling import Fit, tuning_rounds
from tagloom.models.details.evidence import Evidence
from tagloom.models.driver import run_rounds
from tagloom.models.ensemble.mixture import fit_weights
from tagloom.models.ensemble.tagger import EnsembleTagger, Member, write_members
from tagloom.models.predictions import load_predictions, load_spans
from tagloom.models.recorded import Recorded
from tagloom.models.systems import System
from tagloom.text.document import sentences_of
from tagloom.text.match_rule import Match
from tagloom.text.scores import score_documents
from tagloom.text.tags import spans_to_tags, tag_set
from tagloom.text.words import word_spans_of

NAME = "ensemble"


@dataclass(frozen=True)
class _MemberRun:
    system: System
    run: str
    said: Recorded


def _runs_of(system: System, corpus: Prepared) -> list[_MemberRun]:
    runs = [_MemberRun(system, run, Recorded(corpus.labels)) for run in system.runs]
    for each in runs:
        for split, documents in corpus.resampling.scored.items():
            each.said.add(documents, load_predictions(system.predictions(each.run), split)[1])
    return runs


class _Weighted(EnsembleTagger):
    def __init__(self, members: Sequence[_MemberRun], weights: Sequence[float], is_final: bool):
        self.used = [(member, w) for member, w in zip(members, weights, strict=True) if w]
        self._is_final = is_final
        super().__init__([member.said for member, _ in self.used], [w for _, w in self.used])

    def save(self, folder: Path) -> None:
        members = []
        for place, (each, weight) in enumerate(self.used, 1):
            members.append(Member(kind=each.system.kind, weight=weight, folder=f"member-{place}"))
            tagger = each.system.tagger if self._is_final else each.system.first_round_tagger
            copy = folder / members[-1].folder
            shutil.copytree(tagger(each.run), copy, copy_function=shutil.copyfile)
        write_members(folder, members)


@dataclass
class _Weigher:
    """The learner. All the ensemble's runs share the weights, which fit every member's runs."""

    corpus: Prepared
    members: Sequence[Sequence[_MemberRun]]
    run_number: int = 0

    def fit(self, fits: Sequence[Fit]) -> Iterator[_Weighted]:
        plan = self.corpus.resampling
        # A member with one run, such as the CRF, serves each of the ensemble's.
        members = [runs[self.run_number % len(runs)] for runs in self.members]
        for fit in fits:
            rounds = tuning_rounds(plan.fits.index(fit), len(plan.rounds))
            weights = fit_weights(np.concatenate([self._likelihoods[each] for each in rounds]))
            yield _Weighted(members, weights.tolist(), fit is plan.final)

    @cached_property
    def _likelihoods(self) -> list[NDArray[np.float32]]:
        """For each round, (words, members): the probability that a member gives the gold tag."""
        tags, tables = tag_set(self.corpus.labels), []
        for documents in (each.predicts for each in self.corpus.resampling.rounds):
            labelled = zip(word_spans_of(documents), sentences_of(documents), strict=True)
            gold = [tags.index(t) for spans, s in labelled for t in spans_to_tags(spans, len(s))]
            columns = []
            for runs in self.members:
                said = ([each.marginals for each in run.said.predict(documents)] for run in runs)
                marginals = np.mean(list(map(np.concatenate, said)), axis=0)
                columns.append(marginals[np.arange(len(gold)), gold])
            tables.append(np.stack(columns, axis=1))
        return tables


def save_ensemble(folder: Path, members: Sequence[System], corpus: Prepared, match: Match) -> bool:
    """Writes nothing, and returns False, where one member would have all the weight."""
    plan, weigher = corpus.resampling, _Weigher(corpus, [_runs_of(e, corpus) for e in members])
    [final] = weigher.fit([plan.final])
    if len(final.used) < 2:
        return False

    def held_out_f1(member: System) -> float:
        runs = (load_spans(member.predictions(run), plan.held_out_name) for run in member.runs)
        return float(np.mean([score_documents(plan.held_out, each, match).f1 for each in runs]))

    system = System(
        folder=folder,
        name=NAME,
        title=NAME,
        kind=NAME,
        entry=(NAME,),
        against=max(members, key=held_out_f1).name,
        runs=max((member.system.runs for member, _ in final.used), key=len),
    )
    for number, run in enumerate(system.runs):
        weigher.run_number = number
        [final] = weigher.fit([plan.final])
        system.settings[run] = {
            each.system.name: {"weight": weight, **each.system.settings.get(each.run, {})}
            for each, weight in final.used
        }
        run_rounds(system, weigher, plan, run)
        kept = (Evidence(each.system.evidence(each.run)) for each, _ in final.used)
        if first := next((each for each in kept if each.head(plan.final.name).exists()), None):
            shutil.copytree(first.folder, system.evidence(run), copy_function=shutil.copyfile)
    return True
