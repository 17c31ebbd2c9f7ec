"""Gathers the held-out marginals that a finished run left on disk."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tagloom.corpus.model import Document
from tagloom.files import read_json
from tagloom.predictions import load_predictions
from tagloom.review.evidence import Opinion
from tagloom.review.ranking import HeldOut


def _opinion(runs: Sequence[Path], split: str) -> Opinion:
    marginals, dissent = [], []
    for run in runs:
        _, sentences = load_predictions(run, split)
        marginals.append(np.concatenate([each.marginals for each in sentences]))
        dissent.append(np.concatenate([e.dissent for e in sentences if e.dissent is not None]))
    return Opinion(np.mean(marginals, axis=0), np.mean(dissent, axis=0))


def load_held_out(
    split: str, documents: Sequence[Document], systems: Iterable[Path], other: Path
) -> HeldOut:
    """Each of `systems` is a folder of runs. `other` lacks this split if sharing is off."""
    if not any(document.sentences for document in documents):
        return HeldOut(documents, [])
    runs = ([system / run for run in read_json(system / "runs.json")] for system in systems)
    opinions = [_opinion(folders, split) for folders in runs if folders]
    if not (other / f"{split}.parquet").is_file():
        return HeldOut(documents, opinions)
    return HeldOut(documents, opinions, _opinion([other], split).marginals)
