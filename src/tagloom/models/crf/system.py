"""Writes a CRF as a system."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tagloom.core.messages import Message
from tagloom.corpus.folds import APART, fold_count
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.crf.training import OutOfFold
from tagloom.models.predictions import save_predictions
from tagloom.models.systems import ONLY_RUN, System
from tagloom.text.document import Document

NAME = "crf"


def save_crf(
    folder: Path,
    model: CrfModel,
    settings: CrfSettings,
    scored: Mapping[str, Sequence[Document]],
    held_out: OutOfFold | None = None,
    /,
    **differences: Any,
) -> None:
    """`differences` are the fields of `System` that are not those of the corpus's own CRF."""
    system = System(
        folder=folder,
        name=NAME,
        title=NAME,
        kind="crf",
        about=[Message("alone")],
        entry=(NAME,),
        settings={ONLY_RUN: {NAME: settings.model_dump()}},
        unusable=Message("needs_pos") if settings.pos else None,
    ).model_copy(update=differences)
    tagger = CrfTagger(model)
    for split, documents in scored.items():
        folded = held_out.predictions if held_out and fold_count(documents) else None
        found = folded or tagger.predict(documents)
        save_predictions(system.predictions(split), split, documents, tagger.tags, found)
    if system.role != "reference" and system.corpus == "a":
        model.save(system.tagger())
    if held_out:
        held_out.models[APART].save(system.apart())
    system.save()
