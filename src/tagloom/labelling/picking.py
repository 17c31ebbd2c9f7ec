"""Which documents are most worth labelling, for the words that a person must read.

A word is worth more the less sure the model is of it and the more the archive uses it, and less
each time that it is labelled or picked. Such gains only shrink, so a lazy greedy search is exact.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log2

import numpy as np

from tagloom.models.predictions import SentencePrediction
from tagloom.text.document import Sentence

OPENING_COST = 3  # in words: a document takes some time to open, however short it is
REPEAT = 0.3  # what is left of a word's worth once a picked document has it
FAMILIAR = 0.25  # a word that is labelled n times keeps 1 / (1 + n) ** FAMILIAR
COMMON = 30  # uses in the sample of the archive; more add nothing


@dataclass(frozen=True, slots=True)
class Doubts:
    """A document's different words, each with the chance that the model has it wrong."""

    by_word: Mapping[str, float]
    words: int

    @property
    def rate(self) -> float:
        return sum(self.by_word.values()) / (self.words + OPENING_COST)


def doubts_of(
    sentences: Sequence[Sentence], predictions: Sequence[SentencePrediction] | None
) -> Doubts:
    """With no model, every word is in doubt."""
    by_word: dict[str, float] = {}
    for at, sentence in enumerate(sentences):
        sure = np.zeros(len(sentence)) if predictions is None else predictions[at].marginals.max(1)
        for word, doubt in zip(map(str.lower, sentence.words), (1 - sure).tolist(), strict=True):
            by_word[word] = max(doubt, by_word.get(word, 0.0))
    return Doubts(by_word, sum(map(len, sentences)))


def word_counts(sentences: Sequence[Sentence]) -> Counter[str]:
    return Counter(word.lower() for sentence in sentences for word in sentence.words)


def in_order_of_worth(
    candidates: Sequence[Doubts], labelled: Counter[str], archive: Counter[str]
) -> Iterator[int]:
    """Every candidate's number, each the best given those before it."""
    worth = {
        word: log2(2 + min(archive[word], COMMON)) / (1 + labelled[word]) ** FAMILIAR
        for each in candidates
        for word in each.by_word
    }

    def loss(at: int) -> float:
        gain = sum(doubt * worth[word] for word, doubt in candidates[at].by_word.items())
        return -gain / (candidates[at].words + OPENING_COST)

    waiting = sorted((loss(at), at) for at in range(len(candidates)))
    while waiting:
        _, at = heapq.heappop(waiting)
        if waiting and (now := (loss(at), at)) > waiting[0]:
            heapq.heappush(waiting, now)
            continue
        yield at
        for word in candidates[at].by_word:
            worth[word] *= REPEAT
