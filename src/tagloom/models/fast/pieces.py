"""An encoder's word pieces with their vectors, and no need of the encoder or its tokenizer."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from tagloom.core.files import read_json, write_json
from tagloom.text.normalise import normalise_word

OPENS = " "  # before a piece that begins a word
LONGEST_WORD = 48
_LONGEST_PIECE = 20
_UNSEEN = ("Mn", "Cf", "Cc")  # accents, and characters with no shape
_NAMES, _VECTORS = "pieces.json", "pieces.safetensors"

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Pieces:
    """Saved students depend on how this cuts a word."""

    names: Sequence[str]  # the first stands for an unknown character
    levels: NDArray[np.int8]  # (pieces, width)
    scales: Floats  # (pieces,)
    # The characters that the tokenizer reads as words of their own, as BERT does marks and kanji.
    # None in a version 1 student, which learned from words that were cut without `_respelled`.
    lone: frozenset[str] | None = None

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    def cut(self, word: str) -> list[int]:
        """In the case that takes the fewest pieces, so that PUMP is read as pump."""
        word = normalise_word(word[:LONGEST_WORD]).strip() or "?"
        forms = dict.fromkeys((word, word.capitalize(), word.lower()))
        for form in forms:
            if whole := self._numbers.get(OPENS + form):
                return [whole]
        return min(map(self._cut_form, forms), key=lambda cut: (cut.count(0), len(cut)))

    def _cut_form(self, word: str) -> list[int]:
        if self.lone is None or (word.isascii() and word.isalnum()):
            parts = [word]
        else:
            parts = "".join(
                f" {each} " if each in self.lone else each for each in self._respelled(word)
            ).split()
        # SentencePiece opens many a word with a bare space, which says nothing of it.
        bare = self._numbers.get(OPENS)
        if bare and not word.isascii() and word in self._numbers:
            return [self._numbers[word]]
        return [n for part in parts for n in self._longest_first(part) if n != bare] or [0]

    def _respelled(self, word: str) -> Iterator[str]:
        """A letter that has no piece loses its accents, as every letter does in uncased BERT."""
        for letter in word:
            if letter in self._numbers or OPENS + letter in self._numbers or letter.isspace():
                yield letter
            else:
                parts = unicodedata.normalize("NFD", letter)
                yield from (each for each in parts if unicodedata.category(each) not in _UNSEEN)

    def _longest_first(self, word: str) -> list[int]:
        number_of, rest, cut = self._numbers.get, OPENS + word, list[int]()
        while rest:
            for size in range(min(len(rest), _LONGEST_PIECE), 0, -1):
                if number := number_of(rest[:size]):
                    break
            else:  # a character that continues no word may still open one
                size = 1 + (not cut)
                number = number_of(OPENS + rest[size - 1], 0)
            cut.append(number)
            rest = rest[size:]
        return cut

    def vectors(self, numbers: NDArray[np.intp]) -> Floats:
        return self.levels[numbers] * self.scales[numbers, None]

    def read(self, words: Sequence[str]) -> Floats:
        """(words, 3 * width): each word's first piece, the mean of its pieces, and its last."""
        cuts = list(map(self.cut, words))
        sizes = np.array(list(map(len, cuts)))
        starts = sizes.cumsum() - sizes
        rows = self.vectors(np.array([number for cut in cuts for number in cut]))
        means = np.add.reduceat(rows, starts) / sizes[:, None].astype(np.float32)
        return np.concatenate([rows[starts], means, rows[starts + sizes - 1]], axis=1)

    def save(self, folder: Path) -> None:
        lone = None if self.lone is None else "".join(sorted(self.lone))
        write_json(folder / _NAMES, {"names": self.names, "lone": lone})
        (folder / _VECTORS).write_bytes(save({"levels": self.levels, "scales": self.scales}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored, vectors = read_json(folder / _NAMES), load_file(folder / _VECTORS)
        if isinstance(stored, list):  # version 1 has the names alone
            stored = {"names": stored, "lone": None}
        lone = None if stored["lone"] is None else frozenset(stored["lone"])
        return cls(stored["names"], vectors["levels"], vectors["scales"], lone)
