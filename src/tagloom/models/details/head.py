"""Scores pairs from an encoder's vectors. The fine-tuned tagger trains it along with its own."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from tagloom.encoders.dropout import Dropout
from tagloom.models.details.pairs import Pairs, Table
from tagloom.models.details.schema import Schema

WORD_WIDTH = 192  # of the vectors that it reads
WIDTH = 128
DROPOUT = 0.1
FIRST_LOG_ODDS = -3.0
_DISTANCES = np.array([-64, -32, -16, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 17, 33, 65])
_WORDS_BETWEEN = 6  # that are seen from each end of the gap
# The head learns on alone after the encoder has stopped, which costs little.
PASSES_ALONE, RATE_ALONE, DROPOUT_ALONE = 10, 1e-3, 0.3


class PairHead(nn.Module):
    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self.dropout = Dropout(DROPOUT)
        self.spans = nn.Linear(3 * WORD_WIDTH, WIDTH)  # from the first word, the last and the mean
        self.labels = nn.Embedding(len(schema.labels) + 1, WIDTH)
        self.in_order = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True)
        self.roles = nn.Linear(2 * WIDTH, 4 * WIDTH)  # as head and as tail: to add, and to multiply
        self.gaps = nn.Linear(WORD_WIDTH, WIDTH)
        # In words, spans and sentences; by spans with either one's label; and whether they nest.
        self.distances = nn.Embedding(6 * (len(_DISTANCES) + 1), WIDTH)
        self.hidden = nn.Linear(WIDTH, WIDTH)
        self.choices = nn.Linear(WIDTH, len(schema.choices))
        nn.init.normal_(self.labels.weight, std=0.3)
        nn.init.normal_(self.distances.weight, std=0.1)
        nn.init.constant_(self.choices.bias, FIRST_LOG_ODDS)

    def _span_roles(self, words: Tensor, pairs: Pairs) -> tuple[Tensor, ...]:
        first, last, label = (_on(words, e) for e in (pairs.first, pairs.last, pairs.label))
        sums = nn.functional.pad(words.cumsum(0), (0, 0, 1, 0))
        mean = (sums[last + 1] - sums[first]) / (last + 1 - first)[:, None]
        spans = self.spans(torch.cat([words[first], words[last], mean], 1)) + self.labels(label)
        spans = nn.functional.gelu(spans)
        by_document = [
            each for each in torch.split(spans, np.diff(pairs.span_edges).tolist()) if len(each)
        ]
        read = unpack_sequence(self.in_order(pack_sequence(by_document, enforce_sorted=False))[0])
        roles: Tensor = self.roles(self.dropout(torch.cat([spans, torch.cat(read)], 1)))
        return roles.chunk(4, dim=1)

    def _gaps(self, words: Tensor, pairs: Pairs) -> Tensor:
        """The strongest signs among the words between, near either span."""
        left, right = np.minimum(pairs.head, pairs.tail), np.maximum(pairs.head, pairs.tail)
        start, end, steps = (
            pairs.last[left, None] + 1,
            pairs.first[right, None],
            np.arange(_WORDS_BETWEEN),
        )
        places = np.concatenate([start + steps, end - 1 - steps], axis=1)
        places = np.where((start <= places) & (places < end), places, len(words))
        signs = nn.functional.pad(self.gaps(words).relu(), (0, 0, 0, 1))
        return nn.functional.embedding_bag(_on(words, places), signs, mode="max")

    def forward(self, words: Tensor, pairs: Pairs) -> Tensor:
        """From the (words, WORD_WIDTH) vectors of their documents, the pairs' log-odds."""
        words, head, tail = self.dropout(words), pairs.head, pairs.tail
        as_head, as_tail, head_factor, tail_factor = self._span_roles(words, pairs)
        order = np.sign(tail - head)
        gap = np.maximum(pairs.first[head], pairs.first[tail]) - np.minimum(
            pairs.last[head], pairs.last[tail]
        )
        apart = [
            order * gap.clip(0),
            tail - head,
            pairs.sentence[tail] - pairs.sentence[head],
            order * (1 + pairs.between(head)),
            order * (1 + pairs.between(tail)),
            order * (gap <= 0),
        ]
        bins = np.searchsorted(_DISTANCES, np.stack(apart, axis=1))
        distances = self.distances(_on(words, bins + np.arange(6) * (len(_DISTANCES) + 1))).sum(1)
        heads, tails = _on(words, head), _on(words, tail)
        whole = as_head[heads] + as_tail[tails] + head_factor[heads] * tail_factor[tails]
        whole = nn.functional.gelu(whole + distances + self._gaps(words, pairs))
        odds: Tensor = self.choices(whole + nn.functional.gelu(self.hidden(self.dropout(whole))))
        return odds + _on(words, pairs.prior)

    def loss(self, words: Tensor, pairs: Pairs) -> Tensor:
        """Summed over all that is known."""
        if not pairs.known.any():
            return words.new_zeros(())
        wanted, known = _on(words, pairs.wanted), _on(words, pairs.known).float()
        odds = self(words, pairs)
        return nn.functional.binary_cross_entropy_with_logits(odds, wanted, known, reduction="sum")

    @torch.inference_mode()
    def log_odds(self, vectors: np.typing.NDArray[np.float16], pairs: Pairs) -> Table:
        odds: Tensor = self.eval()(_on(self.choices.bias, vectors).float(), pairs)
        return odds.cpu().numpy()

    def learn_alone(self, batches: Sequence[tuple[Tensor, Pairs]], chance: Random) -> None:
        """Each batch must have a pair of which something is known."""
        optimiser = torch.optim.AdamW(self.train().parameters(), RATE_ALONE, fused=True)
        updates = PASSES_ALONE * len(batches)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, updates)
        noise = Dropout(DROPOUT_ALONE)
        for _ in range(PASSES_ALONE):
            for words, pairs in chance.sample(batches, len(batches)):
                torch.autograd.backward(self.loss(noise(words.float()), pairs) / len(words))
                nn.utils.clip_grad_norm_(self.parameters(), 1.0, foreach=True)
                optimiser.step()
                schedule.step()
                optimiser.zero_grad()


def _on(beside: Tensor, values: np.typing.NDArray[np.generic]) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(values)).to(beside.device)
