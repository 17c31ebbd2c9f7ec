"""The CRF as a learner, and its description as a system."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tagloom.core.messages import Message
from tagloom.corpus.resampling import Fit
from tagloom.models.crf.completion import completed
from tagloom.models.crf.learner import examples_of, fit_all
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.systems import ONLY_RUN, System
from tagloom.text.glossary import Glossary
from tagloom.text.words import in_layer

NAME = "crf"


@dataclass(frozen=True)
class CrfLearner:
    labels: Sequence[str]
    settings: CrfSettings
    layers: int = 1
    glossary: Glossary | None = None

    def fit(self, fits: Sequence[Fit]) -> list[CrfTagger]:
        """Each layer of nested spans has a CRF of its own."""
        sets = [
            examples_of(in_layer(documents, depth) if depth else documents)
            for documents in (completed(fit.learns, self.settings, self.glossary) for fit in fits)
            for depth in range(self.layers)
        ]
        flat = [each.answering(self.labels) for each in fit_all(sets, self.settings, self.glossary)]
        return [
            CrfTagger(replace(flat[at], inner=tuple(flat[at + 1 : at + self.layers])))
            for at in range(0, len(flat), self.layers)
        ]


def crf_system(folder: Path, crf: CrfSettings, /, **differences: Any) -> System:
    """`differences` are the fields of `System` that are not those of the corpus's own CRF."""
    return System(
        folder=folder,
        name=NAME,
        title=NAME,
        kind="crf",
        entry=(NAME,),
        settings={ONLY_RUN: {NAME: crf.model_dump()}},
        unusable=Message("needs_pos") if crf.pos else None,
    ).model_copy(update=differences)
