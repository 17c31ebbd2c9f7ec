"""The BiLSTM-CRF head. Its scores are emissions: (positions, views, layers * tags)."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torchcrf import CRF

from tagloom.models.augment.examples import Example
from tagloom.models.augment.scheme import BARRED
from tagloom.models.augment.view import NO_ORIGIN, View
from tagloom.models.augment.vote import Ballot, ballots_of
from tagloom.models.lattice import best_paths, legal_starts, legal_transitions, tag_marginals
from tagloom.models.neural.bilstm import BiLstm
from tagloom.models.neural.blueprint import Blueprint
from tagloom.models.neural.flags import SPELLING_WIDTH, glossary_flags, spelling_of
from tagloom.models.neural.head import Head
from tagloom.models.neural.loss import FORBIDDEN, summed_loss
from tagloom.models.neural.wide import read_wide
from tagloom.text.glossary import Glossary

FLAG_SCALE = 1.0  # as loud as the projected vectors, or a short run never hears them


class BiLstmCrf(Head):
    """Each layer of spans has emissions of its own, and they share one CRF."""

    def __init__(self, blueprint: Blueprint, width: int) -> None:
        super().__init__()
        self._scheme, sizes, tags = blueprint.scheme, blueprint.head, blueprint.scheme.tags
        self.projection = nn.Linear(width, sizes.projection or width)
        self.lstm = BiLstm(self.projection.out_features, sizes.hidden)
        self.output = nn.Linear(2 * sizes.hidden, blueprint.scheme.layers * len(tags))
        self.crf = CRF(len(tags))
        self.spelling = self._flag_input(SPELLING_WIDTH) if sizes.spelling else None
        self._terms = Glossary(blueprint.glossary)
        self.glossary = self._flag_input(self._terms.mark_count) if blueprint.glossary else None
        # A few hundred updates are too few to learn what BIO forbids.
        illegal = torch.from_numpy(np.isinf(legal_transitions(tags)))
        self.crf.transitions.data.masked_fill_(illegal, FORBIDDEN)

    def _flag_input(self, width: int) -> nn.Linear:
        layer = nn.Linear(width, self.projection.out_features, bias=False)
        nn.init.normal_(layer.weight, std=FLAG_SCALE)
        return layer

    @property
    def is_wide(self) -> bool:
        """Whether the products before the recurrence are most of the work."""
        gates = 4 * self.lstm.ahead.hidden_size
        plain = self.output.weight.is_cpu and self.spelling is None and self.glossary is None
        return plain and self.projection.out_features >= gates

    def forward(self, vectors: torch.Tensor, views: Sequence[View]) -> torch.Tensor:
        """Positions past a view's end hold filler."""
        device = vectors.device
        lengths = torch.tensor([len(view) for view in views], device=device)
        if self.is_wide:
            states = read_wide(self.projection, self.lstm, vectors, lengths)
        else:
            words = self.projection(vectors)
            if self.spelling is not None:
                words = words + self.spelling(torch.from_numpy(spelling_of(views)).to(device))
            if self.glossary is not None:
                marks = torch.from_numpy(glossary_flags(self._terms, views))
                words = words + self.glossary(marks.to(device))
            states = self.lstm(words, lengths)  # (positions, views, 2 * hidden)
        emissions: torch.Tensor = self.output(self.output_dropout(states))
        return emissions.float()

    def undecayed(self) -> list[nn.Parameter]:
        return list(self.crf.parameters())

    def loss(self, scores: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
        return summed_loss(self.crf, self._scheme, scores, examples)

    def decode(self, scores: torch.Tensor, views: Sequence[View]) -> list[Ballot]:
        layers = [self._decode_layer(each, views) for each in scores.chunk(self._scheme.layers, 2)]
        return ballots_of(layers, np.cumsum([len(view) for view in views])[:-1])

    def _decode_layer(
        self, emissions: torch.Tensor, views: Sequence[View]
    ) -> tuple[NDArray[np.int16], NDArray[np.float32]]:
        """The best legal tags and their marginals."""
        scheme, crf = self._scheme, self.crf
        opening, moving, closing = (
            each.detach().cpu().double().numpy()
            for each in (crf.start_transitions, crf.transitions, crf.end_transitions)
        )
        lengths = [len(view) for view in views]
        ends = np.cumsum(lengths)
        padded = emissions.detach().cpu().double().numpy()
        scores = np.concatenate([padded[:size, at] for at, size in enumerate(lengths)])

        own = np.array(scheme.as_a)
        scores[ends - 1] += closing  # (words, tags)
        scores[:, own == BARRED] = -np.inf
        scores[np.concatenate([view.origin for view in views]) == NO_ORIGIN, 1:] = -np.inf
        from_the_start = [not view.starts_mid_sentence for view in views]
        scores[(ends - lengths)[from_the_start]] += legal_starts(scheme.tags)

        lattice = (scores, lengths, moving + legal_transitions(scheme.tags), opening)
        tags = own[best_paths(*lattice)].astype(np.int16)
        restore = own[:, None] == np.arange(len(scheme.own_tags))  # (tags, own tags)
        marginals = (tag_marginals(*lattice) @ restore).astype(np.float32)
        return tags, marginals
