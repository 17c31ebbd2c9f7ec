"""Trades precision for recall where a network finds too few spans, as sparse labels teach it to."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from tagloom.models.augment.scheme import TagScheme
from tagloom.models.neural.dev import Scored
from tagloom.text.scores import Counts

PENALTIES = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0)  # taken from the score of each untagged word


def penalised(batches: Sequence[Scored], scheme: TagScheme, penalty: float) -> list[Scored]:
    return [
        (own, scores - penalty * _untagged(scheme).to(scores.device)) for own, scores in batches
    ]


def save_penalised(weights: Path, scheme: TagScheme, penalty: float, copy: Path) -> None:
    """The penalty goes into the output layer, so that tagging needs to know nothing."""
    tensors = load_file(weights)
    tensors["output.bias"] = tensors["output.bias"] - penalty * _untagged(scheme)
    save_file(tensors, copy)


def _untagged(scheme: TagScheme) -> torch.Tensor:
    return torch.tensor(scheme.as_a * scheme.layers) == 0


def choose_penalty(counts: Mapping[float, Counts]) -> float:
    # On little held-out text, a gain from finding more spans than it holds is mostly luck.
    allowed = [each for each, seen in counts.items() if not each or seen.predicted <= seen.gold]
    return max(allowed, key=lambda each: (counts[each].f1, -each))
