"""Altered copies of sentences, for the teacher to tag where the archive is small.

Spans swap with others of their label, and words with their neighbours among the encoder's
pieces, so the student hears the teacher on words that the text lacks.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from tagloom.models.fast.pieces import OPENS, Pieces
from tagloom.text.document import Span

SWAP_SPAN = 0.4
SWAP_WORD_IN_SPAN, SWAP_OTHER_WORD = 0.4, 0.1
NEIGHBOURS = 40

Words = tuple[str, ...]


class Alterer:
    def __init__(
        self,
        sentences: Sequence[tuple[Words, Sequence[Span]]],
        pieces: Pieces,
        terms: Mapping[str, Sequence[Words]],
    ) -> None:
        """`sentences` have flat word spans, and `terms` is a glossary by label."""
        self._sentences, self._pieces, self._chance = sentences, pieces, random.Random(1)
        phrases = {label: dict.fromkeys(each) for label, each in terms.items()}
        for words, spans in sentences:
            for span in spans:
                phrases.setdefault(span.label, {})[words[span.start : span.end]] = None
        self._phrases = {label: list(each) for label, each in phrases.items()}
        whole = [at for at, name in enumerate(pieces.names) if _is_a_word(name)]
        self._words = [pieces.names[at].removeprefix(OPENS) for at in whole]
        self._vectors = pieces.vectors(np.array(whole, np.intp))
        self._vectors /= np.linalg.norm(self._vectors, axis=1, keepdims=True) + 1e-6
        self._near = cache(self._neighbours)

    def copies(self, rounds: int) -> Iterator[Words]:
        """Each round has a copy of every sentence, in a new order."""
        for _ in range(rounds):
            for words, spans in self._chance.sample(self._sentences, len(self._sentences)):
                yield self._copy(words, spans)

    def _copy(self, words: Words, spans: Sequence[Span]) -> Words:
        copy: list[str] = []
        done = 0
        for span in spans:
            phrase = words[span.start : span.end]
            if self._chance.random() < SWAP_SPAN:
                phrase = self._chance.choice(self._phrases[span.label])
            copy += self._swapped(words[done : span.start], SWAP_OTHER_WORD)
            copy += self._swapped(phrase, SWAP_WORD_IN_SPAN)
            done = span.end
        return (*copy, *self._swapped(words[done:], SWAP_OTHER_WORD))

    def _swapped(self, words: Iterable[str], share: float) -> Iterator[str]:
        for word in words:
            swaps = self._words and word.isalpha() and self._chance.random() < share
            yield self._chance.choice(self._near(word)) if swaps else word

    def _neighbours(self, word: str) -> list[str]:
        closeness = self._vectors @ self._pieces.vectors(np.array(self._pieces.cut(word))).mean(0)
        nearest = np.argpartition(-closeness, min(NEIGHBOURS, len(closeness) - 1))[:NEIGHBOURS]
        return [_cased_as(word, self._words[at]) for at in np.sort(nearest)]


def _is_a_word(piece: str) -> bool:
    return piece.startswith(OPENS) and piece[1:].isalpha()


def _cased_as(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return word.lower() if model.islower() else word[:1].upper() + word[1:]
