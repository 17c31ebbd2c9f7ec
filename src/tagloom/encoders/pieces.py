"""Words to an encoder's pieces, with fast and slow tokenizers alike."""

from functools import lru_cache
from typing import Any

from tagloom.encoders.passage import SEPARATOR, Passage, Word
from tagloom.encoders.windows import Window, cut_windows
from tagloom.text.normalise import normalise_word

MAX_PIECES_PER_WORD = 48  # a word's vector is its first piece's, so a huge word loses nothing
REMEMBERED_WORDS = 200_000


class PieceCutter:
    """Tokenizes word by word, which needs no offsets from the tokenizer.

    A random input vector with seed `n` becomes the piece `-1 - n`. With `adds_spaces`, each word
    but the first is tokenized with the space before it.
    """

    def __init__(self, tokenizer: Any, limit: int, *, adds_spaces: bool) -> None:
        self._tokenizer = tokenizer
        self._limit = limit
        self._space = " " if adds_spaces else ""
        self._bare_spaces = {"▁", *tokenizer.tokenize(self._space)}
        bare = tokenizer.encode("a", add_special_tokens=False)
        wrapped = tokenizer.encode("a")
        at = wrapped.index(bare[0])
        self._prefix, self._suffix = wrapped[:at], wrapped[at + len(bare) :]
        self._longest = min(MAX_PIECES_PER_WORD, limit - len(wrapped) + len(bare))
        self._separator = _first_known(tokenizer.sep_token_id, tokenizer.eos_token_id)
        self._unknown = _first_known(tokenizer.unk_token_id, self._separator)
        self.pieces_of = lru_cache(REMEMBERED_WORDS)(self._cut)

    def windows(self, passage: Passage) -> list[Window]:
        pieces = [
            self.pieces_of(word, self._space if at else "") for at, word in enumerate(passage)
        ]
        return cut_windows(pieces, self._limit, self._prefix, self._suffix)

    def _cut(self, word: Word, before: str) -> list[int]:
        if isinstance(word, int):
            return [self._separator if word == SEPARATOR else -1 - word]
        text = before + normalise_word(word)
        pieces: list[int] = self._tokenizer.encode(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        # A Japanese word often opens with a bare space, which says nothing of it.
        if (
            len(pieces) > 1
            and self._tokenizer.convert_ids_to_tokens(pieces[0]) in self._bare_spaces
        ):
            pieces = pieces[1:]
        return pieces[: self._longest] or [self._unknown]


def needs_spaces(tokenizer: Any) -> bool:
    """Whether it reads a word alone as the tail of another, whatever `add_prefix_space` says."""
    alone, spaced, both = map(tokenizer.tokenize, ("a", " a", "a a"))
    return bool(alone != spaced and both == alone + spaced)


def _first_known(*ids: int | None) -> int:
    return next((each for each in ids if each is not None), 0)
