"""An F as people are shown it: with its range and its documents, or not at all."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

from tagloom.core.translation import tr, trn
from tagloom.evaluation.bootstrap import f1_of, intervals
from tagloom.evaluation.counts import SplitCounts, score_system
from tagloom.text.document import Document
from tagloom.text.match_rule import Match


class Estimate(BaseModel):
    f1: float
    f1_low: float
    f1_high: float
    documents: int | None = None  # None where an earlier release recorded it
    too_few: bool = False

    @classmethod
    def of(cls, held: SplitCounts, run: str) -> Self:
        counts = held.totals[[held.runs.index(run)]]
        low, high = (round(float(each[-1]), 4) for each in intervals(counts))
        f1 = round(float(f1_of(counts.sum(axis=(0, 1)))), 4)
        return cls(f1=f1, f1_low=low, f1_high=high, documents=held.documents, too_few=held.too_few)

    @classmethod
    def measured(
        cls, gold: Sequence[Document], predicted: Sequence[Document], match: Match
    ) -> Self:
        return cls.of(score_system({"": gold}, {"": {"": predicted}}, match).splits[""], "")

    def __str__(self) -> str:
        if self.too_few:
            return trn(
                "no score: {count:,} document is too few",
                "no score: {count:,} documents are too few",
                self.documents or 0,
            )
        figures = tr(
            "{f1:.1f} ({low:.1f} to {high:.1f})",
            f1=100 * self.f1,
            low=100 * self.f1_low,
            high=100 * self.f1_high,
        )
        if self.documents is None:
            return figures
        return trn(
            "{figures} on {count:,} document",
            "{figures} on {count:,} documents",
            self.documents,
            figures=figures,
        )
