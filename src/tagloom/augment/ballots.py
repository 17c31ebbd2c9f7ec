"""Stores one run's predictions for every view of a split."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from tagloom.augment.vote import Ballot
from tagloom.files import atomic_path


def save_ballots(path: Path, ballots: Sequence[Ballot]) -> None:
    arrays = {
        "lengths": np.array([len(ballot.tags) for ballot in ballots]),
        "tags": np.concatenate([ballot.tags for ballot in ballots]),
        "marginals": np.concatenate([ballot.marginals for ballot in ballots]),
    }
    with atomic_path(path) as draft:
        save_file(arrays, draft)


def load_ballots(path: Path) -> list[Ballot]:
    arrays = load_file(path)
    cuts = np.cumsum(arrays["lengths"])[:-1]
    return list(map(Ballot, np.split(arrays["tags"], cuts), np.split(arrays["marginals"], cuts)))
