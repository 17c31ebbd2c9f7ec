"""The encoder's tuned layers and the heads, which read a few neighbouring sentences at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from tagloom.core.batching import runs_of
from tagloom.encoders.device import best_device, number_format
from tagloom.encoders.dropout import Dropout
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.passage import SEPARATOR, Passage
from tagloom.encoders.tuned import TunedLayers
from tagloom.models.details.head import WORD_WIDTH, PairHead
from tagloom.models.details.schema import Schema
from tagloom.models.finetuned.blueprint import Blueprint
from tagloom.models.finetuned.heads import DROPOUT, Heads
from tagloom.text.document import Document
from tagloom.text.glossary import Glossary

MARK_SIZE = 0.3  # of the vector that a glossary mark adds to a word, at first

Words = tuple[str, ...]
Neighbours = Sequence[Words]  # sentences that the encoder reads together


def _passage(sentences: Neighbours) -> Passage:
    """With separators, since a file's next line may be another record."""
    parted: list[Passage] = [(SEPARATOR, *words) for words in sentences]
    return tuple(chain.from_iterable(parted))[1:]


def in_batches(
    documents: Iterable[Document], context: int, most: int
) -> Iterator[list[Neighbours]]:
    """The documents' sentences in order, as new text is read, about `most` words at a time."""
    batch, words = list[Neighbours](), 0
    for document in documents:
        sentences = [each.words for each in document.sentences or ()]
        for run in runs_of([*map(len, sentences)], lambda: context):
            batch.append(sentences[run.start : run.stop])
            if (words := words + sum(map(len, batch[-1]))) >= most:
                yield batch
                batch, words = [], 0
    yield from [batch] if batch else ()


class DetailReader(nn.Module):
    def __init__(self, width: int, schema: Schema) -> None:
        super().__init__()
        self.narrowed = nn.Sequential(Dropout(DROPOUT), nn.Linear(width, WORD_WIDTH))
        self.head = PairHead(schema)


class Network(nn.Module):
    def __init__(self, blueprint: Blueprint, frozen: Encoder) -> None:
        super().__init__()
        self._frozen, self._glossary = frozen, Glossary(blueprint.glossary)
        self.tuned = TunedLayers(frozen.record)
        width = 2 * self.tuned.width
        self.heads = Heads(width, blueprint.labels, blueprint.widest)
        self.marks = nn.Parameter(MARK_SIZE * torch.randn(self._glossary.mark_count, width))
        self.details = DetailReader(width, blueprint.details) if blueprint.details else None
        self.to(best_device())
        self._is_mixed = number_format(frozen.record.precision, best_device()) == torch.bfloat16

    def forward(self, runs: Sequence[Neighbours]) -> Tensor:
        """(words, width) for all their sentences, end to end."""
        passages, device = list(map(_passage, runs)), self.marks.device
        below = [torch.from_numpy(e).to(device).float() for e in self._frozen.encode(passages)]
        is_word = [word != SEPARATOR for passage in passages for word in passage]
        with torch.autocast(device.type, torch.bfloat16, enabled=self.training and self._is_mixed):
            words = torch.cat(self.tuned(passages, below, both_ends=True))[is_word]
        if not len(self.marks):
            return words
        flags = np.zeros((len(words), len(self.marks)), np.float32)
        marked = (own for run in runs for each in run for own in self._glossary.marks(each))
        for row, own in enumerate(marked):
            flags[row, own] = 1
        return words + torch.from_numpy(flags).to(device) @ self.marks
