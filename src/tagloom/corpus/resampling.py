"""Which documents each fit learns from, and which it predicts.

A dev split is one round, and folds are several. The final fit is the one that is saved. With a dev
split that is the round's own fit, unless `split.refit` has it learn from dev too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tagloom.text.document import Document

Documents = Sequence[Document]
FINAL = "final"


@dataclass(frozen=True, eq=False)
class Fit:
    name: str
    learns: Documents  # cut into words with the help of their spans
    predicts: Documents = ()  # cut as new text is


@dataclass(frozen=True)
class Resampling:
    """Every list of documents is in the corpus's order, and a document is known by its id."""

    train: Documents  # all that any fit learns from
    held_out: Documents  # each is predicted by one round
    test: Documents  # predicted by the final fit
    rounds: Sequence[Fit]
    final: Fit
    # "cv" where the held-out documents are the training ones, each predicted out of fold.
    held_out_name: Literal["dev", "cv"] = "dev"

    @property
    def fits(self) -> list[Fit]:
        """Each once, and the final one last."""
        return [*(each for each in self.rounds if each is not self.final), self.final]

    @property
    def scored(self) -> dict[str, Documents]:
        """The splits that have predictions, by name."""
        splits = {self.held_out_name: self.held_out, "test": self.test}
        return {name: documents for name, documents in splits.items() if documents}

    @property
    def tested_name(self) -> str:
        """The split whose score users are promised."""
        return "test" if self.test else self.held_out_name

    @property
    def folds(self) -> dict[str | int, int]:
        """The round that predicts each held-out document. Empty where there is only one."""
        numbered = enumerate(self.rounds if self.rounds[1:] else ())
        return {document.id: number for number, fit in numbered for document in fit.predicts}

    @property
    def fold_count(self) -> int:
        return len(set(self.folds.values()))

    @property
    def refits(self) -> bool:
        """Whether the final fit learns from a dev split too."""
        has_dev = self.held_out_name == "dev" and bool(self.held_out)
        return has_dev and self.final is not self.rounds[0]

    def first_round_only(self) -> "Resampling":
        """For a tagger that costs too much to fit more than once."""
        first = self.rounds[0]
        return replace(
            self, train=first.learns, held_out=first.predicts, rounds=[first], final=first
        )


def tuning_rounds(fit: int, rounds: int) -> list[int]:
    """The rounds on whose predictions a fit's penalty or weights may be chosen, by number.

    Folds give the score that users are promised, so none tunes on itself. A dev split is there
    to be tuned on.
    """
    return [each for each in range(rounds) if each != fit] or [fit]


def sentence_numbers(among: Documents, chosen: Iterable[Document]) -> list[int]:
    """The places of the chosen documents' sentences in `sentences_of(among)`."""
    ids = {document.id for document in chosen}
    owners = (document.id for document in among for _ in document.sentences or ())
    return [number for number, owner in enumerate(owners) if owner in ids]


def round_seed(seed: int, number: int) -> int:
    """Each round has its own, so that their differences show the luck of training."""
    return (seed + 1) * 1000 + number
