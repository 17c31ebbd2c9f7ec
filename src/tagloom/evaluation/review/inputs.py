"""Gathers the held-out marginals that a finished run left on disk."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tagloom.evaluation.review.evidence import Opinion
from tagloom.evaluation.review.ranking import HeldOut
from tagloom.models.predictions import load_predictions
from tagloom.models.systems import System
from tagloom.text.document import Document


def _opinion(runs: Sequence[Path], split: str, layer: int = 0) -> Opinion:
    marginals, dissent = [], []
    for run in runs:
        _, sentences = load_predictions(run, split, layer)
        marginals.append(np.concatenate([each.marginals for each in sentences]))
        dissent.append(np.concatenate([e.dissent for e in sentences if e.dissent is not None]))
    return Opinion(np.mean(marginals, axis=0), np.mean(dissent, axis=0))


def reviewers(systems: Iterable[System]) -> list[System]:
    return [each for each in systems if each.role == "candidate" and each.corpus == "a"]


def load_held_out(
    split: str,
    documents: Sequence[Document],
    systems: Iterable[System],
    other: Path,
    layers: int = 1,
) -> HeldOut:
    """`other` holds the other corpus's model's predictions, and lacks them if sharing is off."""
    if not any(document.sentences for document in documents):
        return HeldOut(documents, [])
    runs = [[s.predictions(split, run) for run in s.runs] for s in systems if s.has(split)]
    outer, *inner = ([_opinion(each, split, layer) for each in runs] for layer in range(layers))
    has_other = (other / f"{split}.parquet").is_file()
    return HeldOut(
        documents, outer, _opinion([other], split).marginals if has_other else None, inner
    )
