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

from tagloom.core.errors import TagloomError
from tagloom.core.files import read_json
from tagloom.core.translation import tr
from tagloom.encoders.device import best_device, number_format
from tagloom.encoders.dropout import Dropout
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.int8 import CALIBRATION, quantise
from tagloom.encoders.passage import Passage
from tagloom.encoders.tuned import TunedLayers
from tagloom.models.augment.view import View, passages_of
from tagloom.models.lattice import legal_transitions
from tagloom.models.neural.bilstm import BiLstm
from tagloom.models.neural.blueprint import BLUEPRINT_FILE, WEIGHTS_FILE, Blueprint
from tagloom.models.neural.flags import SPELLING_WIDTH, glossary_flags, spelling_of
from tagloom.models.neural.wide import read_wide
from tagloom.text.glossary import Glossary

ReadVectors = Callable[[Passage], NDArray[np.float16]]

# As good as impossible, and finite, which keeps gradients finite too.
FORBIDDEN = -1e3
FLAG_SCALE = 1.0  # as loud as the projected vectors, or a short run never hears them


class Network(nn.Module):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.blueprint = blueprint
        head, encoder, tags = blueprint.head, blueprint.encoder, blueprint.scheme.tags
        self.tuned = TunedLayers(encoder) if encoder.tune_layers else None
        width = encoder.width if self.tuned is None else self.tuned.width
        self.projection = nn.Linear(width, head.projection or width)
        self.lstm = BiLstm(self.projection.out_features, head.hidden)
        self.output = nn.Linear(2 * head.hidden, blueprint.scheme.layers * len(tags))
        self.crf = CRF(len(tags))
        self.spelling = self._flag_input(SPELLING_WIDTH) if head.spelling else None
        self._terms = Glossary(blueprint.glossary)
        self.glossary = self._flag_input(self._terms.mark_count) if blueprint.glossary else None
        self.dropout, self.output_dropout = Dropout(0), Dropout(0)  # training sets these three
        self.drops_by_word = False
        # A few hundred updates are too few to learn what BIO forbids.
        illegal = torch.from_numpy(np.isinf(legal_transitions(tags)))
        self.crf.transitions.data.masked_fill_(illegal, FORBIDDEN)

    def _flag_input(self, width: int) -> nn.Linear:
        layer = nn.Linear(width, self.projection.out_features, bias=False)
        nn.init.normal_(layer.weight, std=FLAG_SCALE)
        return layer

    def by_layer(self, emissions: torch.Tensor) -> Sequence[torch.Tensor]:
        """(positions, views, tags) for each layer of spans. They share one CRF."""
        return emissions.chunk(self.blueprint.scheme.layers, dim=2)

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    @property
    def is_wide(self) -> bool:
        """Whether the products before the recurrence are most of the work."""
        gates = 4 * self.blueprint.head.hidden
        plain = self.device.type == "cpu" and self.spelling is None and self.glossary is None
        return plain and self.projection.out_features >= gates

    def forward(self, views: Sequence[View], read: ReadVectors) -> torch.Tensor:
        """Emission scores, (positions, views, layers * tags), with filler past a view's end."""
        lengths = torch.tensor([len(view) for view in views], device=self.device)
        vectors = self._drop(self._vectors(views, read), lengths)  # (words, width)
        if self.is_wide:
            states = read_wide(self.projection, self.lstm, vectors, lengths)
        else:
            words = self.projection(vectors)
            if self.spelling is not None:
                words = words + self.spelling(torch.from_numpy(spelling_of(views)).to(self.device))
            if self.glossary is not None:
                marks = torch.from_numpy(glossary_flags(self._terms, views))
                words = words + self.glossary(marks.to(self.device))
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
        if not self.training or self.drops_by_word:
            return self.dropout.forward(vectors)
        # One mask for each view: drawing one for each word takes as long as the projection.
        masks = self.dropout.forward(vectors.new_ones(len(lengths), vectors.shape[1]))
        return vectors * masks.repeat_interleave(lengths, dim=0)


def save_weights(network: Network, path: Path) -> None:
    save_file(
        {name: each.detach().cpu().clone() for name, each in network.state_dict().items()}, path
    )


def load_network(
    folder: Path, blueprint: Blueprint | None = None, int8_with: Encoder | None = None
) -> Network:
    """For tagging only. A trained run's folder holds its own blueprint.

    Given the frozen layers below them, the tuned ones run in int8.
    """
    network = Network(blueprint or Blueprint.of(read_json(folder / BLUEPRINT_FILE)))
    try:
        network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    except (SafetensorError, RuntimeError, FileNotFoundError) as error:
        raise TagloomError(
            tr(
                "{path} is missing or damaged. Copy the whole model folder again.",
                path=folder / WEIGHTS_FILE,
            )
        ) from error
    network.to(best_device()).eval()
    if (tuned := network.tuned) is not None and int8_with is not None:
        states = [torch.from_numpy(each).float() for each in int8_with.encode(CALIBRATION)]
        quantise(tuned, lambda: tuned(CALIBRATION, states))
    elif tuned is not None:
        precision = network.blueprint.encoder.precision
        tuned.freeze(number_format(precision, network.device), network.device)
    return network
