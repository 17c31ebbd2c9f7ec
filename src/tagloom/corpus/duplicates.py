"""Finds documents and sentences that one split shares with another, in near-linear time.

Similarity is the Jaccard index of word pairs. MinHash bands (Broder 1997) propose a bounded
number of candidates for each passage, and each one is then measured exactly.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tagloom.text.document import Document
from tagloom.text.parts import place_at, source_id, text_key

NEAR = 0.7
MIN_SENTENCE_WORDS = 5  # headings and greetings repeat without harm
_BANDS, _ROWS = 16, 3  # a pair at the threshold shares a band 999 times in 1,000
_SHOWN_CHARACTERS = 200
_MULTIPLIERS = np.random.default_rng(0).integers(0, 1 << 63, (_BANDS, _ROWS), np.uint64) * 2 + 1


@dataclass(frozen=True, slots=True)
class Place:
    split: str
    file: str
    line: int
    document: str | int
    text: str


@dataclass(frozen=True, slots=True)
class Duplicate:
    unit: str  # "document" or "sentence"
    kind: str  # "duplicate" or "near-duplicate"
    similarity: float
    place: Place
    other: Place


@dataclass(frozen=True, slots=True)
class _Passage:
    document: Document
    start: int
    end: int
    words: Sequence[str]

    def word_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(["", *map(str.lower, self.words), ""]))


class _Index:
    """One split's documents, or its sentences."""

    def __init__(self, split: str, documents: Sequence[Document], unit: str) -> None:
        self.split = split
        self.passages = [passage for document in documents for passage in _passages(document, unit)]
        self.keys = [text_key(each.document.text[each.start : each.end]) for each in self.passages]

    @cached_property
    def bands(self) -> NDArray[np.uint64]:
        """(bands, passages). Similar passages are likely to be equal in some band."""
        words = [word for passage in self.passages for word in ("", *passage.words)]
        code = {word: crc32(word.lower().encode("utf-8", "replace")) for word in set(words)}
        codes = np.array([code[word] for word in (*words, "")], np.uint64)
        pairs = (codes[:-1] << np.uint64(32) | codes[1:]) * _MULTIPLIERS[0, 0]
        pairs ^= pairs >> np.uint64(29)
        starts = np.cumsum([0, *(len(passage.words) + 1 for passage in self.passages[:-1])])
        bands = np.zeros((_BANDS, len(starts)), np.uint64)
        for band, multipliers in zip(bands, _MULTIPLIERS, strict=True):
            for multiplier in multipliers:
                band += np.minimum.reduceat(pairs * multiplier, starts)
        return bands

    def place(self, index: int) -> Place:
        passage = self.passages[index]
        document, end = passage.document, min(passage.end, passage.start + _SHOWN_CHARACTERS)
        file, line = place_at(document, passage.start)
        return Place(
            self.split, file, line, source_id(document), document.text[passage.start : end]
        )


def _passages(document: Document, unit: str) -> list[_Passage]:
    sentences = document.sentences or ()
    if unit == "document":
        words = [word for sentence in sentences for word in sentence.words]
        return [_Passage(document, 0, len(document.text), words)]
    return [
        _Passage(document, sentence.start, sentence.end, sentence.words)
        for sentence in sentences
        if len(sentence) >= MIN_SENTENCE_WORDS
    ]


def _candidates(held_out: _Index, seen: _Index) -> list[list[int]]:
    """For each held-out passage and band, the first seen passage that is equal there, or -1."""
    found = []
    for wanted, offered in zip(held_out.bands, seen.bands, strict=True):
        values, firsts = np.unique(offered, return_index=True)
        at = np.searchsorted(values, wanted).clip(max=len(values) - 1)
        found.append(np.where(values[at] == wanted, firsts[at], -1))
    rows: list[list[int]] = np.stack(found, axis=1).tolist()
    return rows


def _twins(held_out: _Index, seen: _Index) -> Iterator[tuple[int, int, float | None]]:
    """Each held-out passage that has a twin, the twin, and their similarity unless equal."""
    if not held_out.passages or not seen.passages:
        return
    equal = {key: index for index, key in reversed(list(enumerate(seen.keys)))}
    for index, candidates in enumerate(_candidates(held_out, seen)):
        if held_out.keys[index] in equal:
            yield index, equal[held_out.keys[index]], None
            continue
        passage = held_out.passages[index]
        near = [
            other
            for other in sorted(set(candidates) - {-1})
            # The length test keeps one huge document from being read for every small one.
            if 0.5 <= len(seen.passages[other].words) / len(passage.words) <= 2
        ]
        if near:
            pairs = passage.word_pairs()
            scored = [(_jaccard(pairs, seen.passages[at].word_pairs()), -at) for at in near]
            similarity, other = max(scored)
            if similarity >= NEAR:
                yield index, -other, similarity


def _jaccard(left: set[tuple[str, str]], right: set[tuple[str, str]]) -> float:
    shared = len(left & right)
    return shared / (len(left) + len(right) - shared)


def find_duplicates(
    splits: Mapping[str, Sequence[Document]], pairs: Sequence[tuple[str, str]]
) -> list[Duplicate]:
    """For each (held-out split, seen split), the held-out text that the seen one has too.

    A passage is listed once, and the sentences of a listed document are not listed.
    """
    found = []
    pairs = [pair for pair in pairs if all(splits.get(split) for split in pair)]
    listed: set[tuple[str, str | int, int | None]] = set()
    for unit in ("document", "sentence"):
        names = {split for pair in pairs for split in pair}
        indexes = {split: _Index(split, splits[split], unit) for split in names}
        for split, seen_split in pairs:
            held_out, seen = indexes[split], indexes[seen_split]
            for index, other, similarity in _twins(held_out, seen):
                passage = held_out.passages[index]
                whole = (split, passage.document.id, None)
                key = whole if unit == "document" else (*whole[:2], passage.start)
                if whole not in listed and key not in listed:
                    listed.add(key)
                    kind = "duplicate" if similarity is None else "near-duplicate"
                    places = held_out.place(index), seen.place(other)
                    found.append(Duplicate(unit, kind, round(similarity or 1.0, 3), *places))
    return found
