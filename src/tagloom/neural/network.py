"""The BiLSTM-CRF over an encoder's word vectors."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn
from torchcrf import CRF

from tagloom.augment.view import View, passages_of
from tagloom.encoding.device import best_device
from tagloom.encoding.dropout import Dropout
from tagloom.encoding.packed import can_pack, pack
from tagloom.encoding.passage import Passage
from tagloom.encoding.tuned import TunedLayers
from tagloom.errors import TagloomError
from tagloom.files import write_json
from tagloom.lattice import legal_transitions
from tagloom.neural.bilstm import BiLstm
from tagloom.neural.blueprint import BLUEPRINT_FILE, WEIGHTS_FILE, Blueprint, load_blueprint
from tagloom.neural.spelling import SPELLING_WIDTH, spelling_of
from tagloom.neural.wide import read_wide

ReadVectors = Callable[[Passage], NDArray[np.float16]]

# As good as impossible, and finite, which keeps gradients finite too.
FORBIDDEN = -1e3
SPELLING_SCALE = 1.0  # as loud as the projected vectors, or a short run never hears it


class Network(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        settings, encoder, tags = blueprint.train, blueprint.encoder, blueprint.scheme.tags
        self.tuned = TunedLayers(encoder.settings) if encoder.settings.tune_layers else None
        self.projection = nn.Linear(encoder.width, settings.projection or encoder.width)
        self.lstm = BiLstm(self.projection.out_features, settings.hidden)
        self.output = nn.Linear(2 * settings.hidden, len(tags))
        self.crf = CRF(len(tags))
        self.spelling = None
        if settings.spelling:
            self.spelling = nn.Linear(SPELLING_WIDTH, self.projection.out_features, bias=False)
            nn.init.normal_(self.spelling.weight, std=SPELLING_SCALE)
        self.dropout, self.output_dropout = map(
            Dropout, (settings.dropout, settings.output_dropout)
        )
        # A few hundred updates are too few to learn what BIO forbids.
        illegal = torch.from_numpy(np.isinf(legal_transitions(tags)))
        self.crf.transitions.data.masked_fill_(illegal, FORBIDDEN)

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    @property
    def is_wide(self) -> bool:
        """Whether the products before the recurrence are most of the work."""
        gates = 4 * self.blueprint.train.hidden
        plain = self.device.type == "cpu" and self.spelling is None
        return plain and self.projection.out_features >= gates

    def forward(self, views: Sequence[View], read: ReadVectors) -> torch.Tensor:
        """Emission scores, (positions, views, tags), with filler past a view's end."""
        lengths = torch.tensor([len(view) for view in views], device=self.device)
        vectors = self._drop(self._vectors(views, read), lengths)  # (words, width)
        if self.is_wide:
            states = read_wide(self.projection, self.lstm, vectors, lengths)
        else:
            words = self.projection(vectors)
            if self.spelling is not None:
                words = words + self.spelling(torch.from_numpy(spelling_of(views)).to(self.device))
            states = self.lstm(words, lengths)  # (positions, views, 2 * hidden)
        emissions: torch.Tensor = self.output(self.output_dropout(states))
        return emissions.float()

    def _vectors(self, views: Sequence[View], read: ReadVectors) -> torch.Tensor:
        passages = passages_of(views)
        excerpts = [excerpt for view in views for excerpt in view.excerpts]
        if self.tuned is not None:
            states = [torch.tensor(read(each), device=self.device).float() for each in passages]
            words = dict(zip(passages, self.tuned(passages, states), strict=True))
            words[()] = states[0].new_zeros(1, self.projection.in_features)
            return torch.cat([words[passage][start:stop] for passage, start, stop in excerpts])
        stored = {passage: read(passage) for passage in passages}
        stored[()] = np.zeros((1, self.projection.in_features), np.float16)
        rows = np.concatenate([stored[passage][start:stop] for passage, start, stop in excerpts])
        mixed = torch.is_autocast_enabled(self.device.type)
        return torch.from_numpy(rows).to(self.device, torch.bfloat16 if mixed else torch.float32)

    def _drop(self, vectors: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        if not self.training or self.blueprint.train.recipe == "paper":
            return self.dropout.forward(vectors)
        # One mask for each view: drawing one for each word takes as long as the projection.
        masks = self.dropout.forward(vectors.new_ones(len(lengths), vectors.shape[1]))
        return vectors * masks.repeat_interleave(lengths, dim=0)


def save_network(folder: Path, network: Network) -> None:
    write_json(folder / BLUEPRINT_FILE, network.blueprint.model_dump())
    weights = {name: each.detach().cpu().clone() for name, each in network.state_dict().items()}
    save_file(weights, folder / WEIGHTS_FILE)


def load_network(folder: Path, encoder: str | None = None) -> Network:
    """For tagging only. `encoder` says where the same encoder is now."""
    network = Network(load_blueprint(folder, encoder))
    try:
        network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    except (SafetensorError, RuntimeError, FileNotFoundError) as error:
        raise TagloomError(
            f"{folder / WEIGHTS_FILE} is missing or damaged. Copy the whole model folder again."
        ) from error
    network.to(best_device()).eval()
    if network.tuned is not None and can_pack(network.device):
        pack(network.tuned)
    return network
