"""What a network needs of its head, which is the part after the encoder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import nn

from tagloom.encoders.dropout import Dropout
from tagloom.models.augment.examples import Example
from tagloom.models.augment.view import View
from tagloom.models.augment.vote import Ballot


class Head(nn.Module, ABC):
    """Turns word vectors into scores, whose shape is its own affair, and scores into tags."""

    def __init__(self) -> None:
        super().__init__()
        self.output_dropout = Dropout(0)  # for the last layer's input; training sets its rate

    @abstractmethod
    def forward(self, vectors: torch.Tensor, views: Sequence[View]) -> torch.Tensor:
        """`vectors` is (words, width), with one view's words after another's."""

    @abstractmethod
    def loss(self, scores: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
        """The sum over the examples."""

    @abstractmethod
    def decode(self, scores: torch.Tensor, views: Sequence[View]) -> list[Ballot]:
        """A ballot for each view, in corpus A's own tags."""

    @property
    def is_wide(self) -> bool:
        """Whether each call costs so much that training should make few, large ones."""
        return False

    def undecayed(self) -> list[nn.Parameter]:
        """The parameters that weight decay must leave alone."""
        return []
