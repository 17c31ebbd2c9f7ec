"""Joins two saved taggers. It learns only how much doubt is unusual, which needs no labels."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tagloom.corpus.resampling import Fit
from tagloom.models.cascade.tagger import FIRST, SECOND, Cascade, CascadeTagger, doubt_of
from tagloom.models.kinds import KINDS
from tagloom.models.predictions import SentencePrediction
from tagloom.models.protocol import Loading, Predictor, predictions_of

PASSED_SHARE = 0.2  # of the words, which leaves it over four times as fast as the slow tagger


def doubt_above_share(found: Sequence[SentencePrediction], share: float) -> float:
    """The least doubt that sentences with at most that share of the words are above."""
    room = share * sum(len(each.marginals) for each in found)
    for each in sorted(found, key=doubt_of, reverse=True):
        if (room := room - len(each.marginals)) < 0:
            return doubt_of(each)
    return 0.0


@dataclass(frozen=True)
class SavedTagger:
    kind: str
    folder: Path

    def load(self) -> Predictor:
        return KINDS[self.kind].load(self.folder, Loading())


@dataclass(frozen=True)
class CascadeLearner:
    first: SavedTagger
    second: SavedTagger

    def fit(self, fits: Sequence[Fit]) -> Iterator["_Joined"]:
        return (_Joined(self, fit) for fit in fits)


class _Joined(CascadeTagger):
    def __init__(self, parts: CascadeLearner, fit: Fit) -> None:
        self._parts, first = parts, parts.first.load()
        most = doubt_above_share([*predictions_of(first, fit.predicts)], PASSED_SHARE)
        super().__init__(first, parts.second.load(), most)

    def save(self, folder: Path) -> None:
        first, second = self._parts.first, self._parts.second
        for name, each in ((FIRST, first), (SECOND, second)):
            shutil.copytree(each.folder, folder / name, copy_function=shutil.copyfile)
        Cascade(first=first.kind, second=second.kind, most_doubt=self._most_doubt).save(folder)
