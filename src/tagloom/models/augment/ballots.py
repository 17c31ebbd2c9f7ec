"""Stores one run's predictions for every view of a split."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from tagloom.core.files import atomic_path
from tagloom.models.augment.vote import Ballot, ballots_of

HELD_OUT_FILE = "held-out.safetensors"  # in a trained run's folder


def save_ballots(path: Path, ballots: Sequence[Ballot]) -> None:
    layers = list(zip(*(ballot.layers for ballot in ballots), strict=True))
    arrays = {
        "lengths": np.array([len(ballot.tags) for ballot in ballots]),
        "tags": np.stack([np.concatenate([each.tags for each in layer]) for layer in layers]),
        "marginals": np.stack([np.concatenate([e.marginals for e in layer]) for layer in layers]),
    }
    with atomic_path(path) as draft:
        save_file(arrays, draft)


def load_ballots(path: Path) -> list[Ballot]:
    arrays = load_file(path)
    cuts = np.cumsum(arrays["lengths"])[:-1]
    return ballots_of(list(zip(arrays["tags"], arrays["marginals"], strict=True)), cuts)
