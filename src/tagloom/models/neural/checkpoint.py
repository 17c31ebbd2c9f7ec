"""Training's state between two epochs, in one safetensors file."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from tagloom.core.files import atomic_path
from tagloom.models.neural.network import Network
from tagloom.models.neural.schedule import Progress
from tagloom.models.neural.settings import TrainSettings

Weights = dict[str, torch.Tensor]


@dataclass
class TrainingState:
    network: Network
    settings: TrainSettings
    optimiser: torch.optim.Optimizer
    progress: Progress
    best_weights: Weights


def save_checkpoint(path: Path, state: TrainingState) -> None:
    tensors = {f"network/{name}": each for name, each in state.network.state_dict().items()}
    tensors |= {f"best/{name}": each for name, each in state.best_weights.items()}
    for number, moments in state.optimiser.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": each for name, each in moments.items()}
    with atomic_path(path) as draft:
        on_cpu = {name: each.cpu() for name, each in tensors.items()}
        save_file(on_cpu, draft, {"progress": json.dumps(asdict(state.progress))})


def restore_checkpoint(path: Path, state: TrainingState) -> None:
    groups: dict[str, Weights] = defaultdict(dict)
    for key, tensor in load_file(path).items():
        group, name = key.split("/")
        groups[group][name] = tensor.clone()
    state.network.load_state_dict(groups.pop("network"))
    state.best_weights = groups.pop("best", {})
    moments = {int(number): each for number, each in groups.items()}
    state.optimiser.load_state_dict(state.optimiser.state_dict() | {"state": moments})
    with safe_open(path, "pt") as stored:
        state.progress = Progress(**json.loads(stored.metadata()["progress"]))
