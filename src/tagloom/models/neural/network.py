"""A network: an encoder's tuned layers, if it has any, and a head over their word vectors."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch import nn

from tagloom.core.files import read_json
from tagloom.encoders.device import best_device
from tagloom.encoders.dropout import Dropout
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.passage import Passage
from tagloom.encoders.tuned import TunedLayers
from tagloom.encoders.weights import load_weights
from tagloom.models.augment.view import View, passages_of
from tagloom.models.neural.bilstm_crf import BiLstmCrf
from tagloom.models.neural.blueprint import BLUEPRINT_FILE, WEIGHTS_FILE, Blueprint
from tagloom.models.neural.head import Head

ReadVectors = Callable[[Passage], NDArray[np.float16]]


class Network(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        self.tuned = TunedLayers(blueprint.encoder) if blueprint.encoder.tune_layers else None
        self.width = blueprint.encoder.width if self.tuned is None else self.tuned.width
        self.head: Head = BiLstmCrf(blueprint, self.width)
        self.dropout, self.drops_by_word = Dropout(0), False  # training sets these

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def forward(self, views: Sequence[View], read: ReadVectors) -> torch.Tensor:
        """The head's scores. `read` gives what the encoder's frozen part made of a passage."""
        return self.head.forward(self._drop(self._vectors(views, read), views), views)

    def _vectors(self, views: Sequence[View], read: ReadVectors) -> torch.Tensor:
        """(words, width), with one view's words after another's."""
        passages = passages_of(views)
        excerpts = [excerpt for view in views for excerpt in view.excerpts]
        if self.tuned is not None:
            states = [torch.tensor(read(each), device=self.device).float() for each in passages]
            words = dict(zip(passages, self.tuned(passages, states), strict=True))
            words[()] = states[0].new_zeros(1, self.width)
            return torch.cat([words[passage][start:stop] for passage, start, stop in excerpts])
        stored = {passage: read(passage) for passage in passages}
        stored[()] = np.zeros((1, self.width), np.float16)
        rows = np.concatenate([stored[passage][start:stop] for passage, start, stop in excerpts])
        mixed = torch.is_autocast_enabled(self.device.type)
        return torch.from_numpy(rows).to(self.device, torch.bfloat16 if mixed else torch.float32)

    def _drop(self, vectors: torch.Tensor, views: Sequence[View]) -> torch.Tensor:
        if not self.training or self.drops_by_word:
            return self.dropout.forward(vectors)
        # One mask for each view: drawing one for each word takes as long as the projection.
        masks = self.dropout.forward(vectors.new_ones(len(views), self.width))
        lengths = torch.tensor([len(view) for view in views], device=self.device)
        return vectors * masks.repeat_interleave(lengths, dim=0)


def save_weights(network: Network, path: Path) -> None:
    """The file names the head's weights with no prefix, as in `output.bias`."""
    weights = network.state_dict().items()
    save_file({name.removeprefix("head."): each.cpu().clone() for name, each in weights}, path)


def _own_name(saved: str) -> str:
    return saved if saved.startswith("tuned.") else f"head.{saved}"


def load_network(
    folder: Path, blueprint: Blueprint | None = None, int8_with: Encoder | None = None
) -> Network:
    """For tagging only. A trained run's folder holds its own blueprint.

    Given the frozen layers below them, the tuned ones run in int8.
    """
    network = Network(blueprint or Blueprint.of(read_json(folder / BLUEPRINT_FILE)))
    load_weights(network, folder / WEIGHTS_FILE, _own_name)
    network.to(best_device()).eval()
    if network.tuned is not None:
        network.tuned.freeze(int8_with)
    return network
