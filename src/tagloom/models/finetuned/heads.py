"""Scores every candidate span whole, from its first word, its last, their mean and its width.

A candidate is a first word and a width, so a table of them is (words, widths, labels). Each
word's tag is learned too, which teaches the encoder sooner, but no answer comes from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor, nn

from tagloom.encoders.dropout import Dropout
from tagloom.text.document import Span

SPAN_WIDTH = 128
DROPOUT = 0.1
# Nearly all candidates are no span. Starting there saves the first updates from teaching only that.
FIRST_LOG_ODDS = -6.0
_KNOWN_WIDTHS = 32  # wider candidates share the last one's embedding


@dataclass(frozen=True, slots=True)
class Wanted:
    """What a person said of one sentence. Spans are in words."""

    length: int
    spans: Sequence[Span]
    outermost: Sequence[Span]  # those that tags can hold
    unchecked: frozenset[str]  # labels that nobody looked for


def _ahead(rows: Tensor, widths: int) -> Tensor:
    """From (words, size) to (words, widths, size): each word's row, and those that follow it."""
    return nn.functional.pad(rows, (0, 0, 0, widths - 1)).unfold(0, widths, 1).transpose(1, 2)


def _within_sentences(odds: Tensor, lengths: Sequence[int]) -> Tensor:
    """(words, widths, 1): whether a candidate ends in the sentence that it starts in."""
    words_left = torch.cat([torch.arange(length, 0, -1) for length in lengths])
    return (torch.arange(odds.shape[1]) < words_left[:, None])[:, :, None].to(odds.device)


class Heads(nn.Module):
    """Its methods take the (words, width) vectors of several sentences, end to end."""

    def __init__(self, width: int, labels: Sequence[str], widest: int) -> None:
        super().__init__()
        self._numbers, self._widest = {label: n for n, label in enumerate(labels)}, widest
        self.dropout = Dropout(DROPOUT)
        self.tags = nn.Linear(width, 1 + 2 * len(labels))
        self.roles = nn.Linear(width, 3 * SPAN_WIDTH)  # of a word as first, last, or any of a span
        self.widths = nn.Parameter(torch.zeros(_KNOWN_WIDTHS, SPAN_WIDTH))
        self.spans = nn.Linear(SPAN_WIDTH, len(labels))
        nn.init.constant_(self.spans.bias, FIRST_LOG_ODDS)

    def log_odds(self, words: Tensor, lengths: Sequence[int]) -> Tensor:
        """Of each candidate. One that runs past its sentence's end has minus infinity."""
        odds = self._scores(words, lengths)
        return odds.masked_fill(~_within_sentences(odds, lengths), -torch.inf)

    def _scores(self, words: Tensor, lengths: Sequence[int]) -> Tensor:
        widths = torch.arange(min(self._widest, max(lengths)), device=words.device)
        first, last, inner = self.roles(words).chunk(3, dim=1)
        mean = _ahead(inner, len(widths)).cumsum(1) / (1 + widths[:, None])
        whole = first[:, None] + _ahead(last, len(widths)) + mean
        whole = whole + self.widths[widths.clamp(max=_KNOWN_WIDTHS - 1)]
        scores: Tensor = self.spans(nn.functional.gelu(whole))
        return scores

    def loss(self, words: Tensor, wanted: Sequence[Wanted]) -> tuple[Tensor, int]:
        """Summed over the sentences, and how many of their spans were found.

        A label that nobody looked for is neither right nor wrong.
        """
        words, lengths = self.dropout(words), [each.length for each in wanted]
        tags, odds = self.tags(words).log_softmax(1), self._scores(words, lengths)
        allowed = torch.zeros(tags.shape, dtype=torch.bool)
        present, known = torch.zeros(odds.shape), torch.ones(len(words), 1, odds.shape[2])
        for each, first in zip(wanted, accumulate(lengths, initial=0), strict=False):
            own = slice(first, first + each.length)
            allowed[own, 0] = True
            for number in map(self._numbers.__getitem__, each.unchecked):
                allowed[own, 2 * number + 1 : 2 * number + 3] = True
                known[own, 0, number] = 0
            for span in (span.shifted(first) for span in each.outermost):
                begins = 2 * self._numbers[span.label] + 1
                allowed[span.start : span.end] = False
                allowed[span.start, begins] = allowed[span.start + 1 : span.end, begins + 1] = True
            for span in (span.shifted(first) for span in each.spans):
                present[span.start, span.end - span.start - 1, self._numbers[span.label]] = 1
        present, counted = present.to(odds), _within_sentences(odds, lengths) * known.to(odds)
        of_spans = nn.functional.binary_cross_entropy_with_logits(
            odds, present, counted, reduction="sum"
        )
        of_tags = -tags.masked_fill(~allowed.to(tags.device), -torch.inf).logsumexp(1).sum()
        return of_spans + of_tags, int(present[odds > 0].sum())
