"""A view: one way of showing a sentence to the tagger."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tagloom.encoders.passage import Passage, content_key

NO_ORIGIN = -1


class Excerpt(NamedTuple):
    """Words `start` to `stop` of a passage, with the vectors that they have in it.

    An excerpt of the empty passage stands for zero vectors.
    """

    passage: Passage
    start: int
    stop: int


@dataclass(frozen=True, slots=True)
class View:
    """The positions that are tagged, as excerpts laid end to end."""

    excerpts: tuple[Excerpt, ...]
    origin: tuple[int, ...]  # for each position, its word in the sentence, or NO_ORIGIN
    count: int = 1  # equal views are encoded once, and count this often

    def __post_init__(self) -> None:
        if sum(excerpt.stop - excerpt.start for excerpt in self.excerpts) != len(self.origin):
            raise ValueError("a view needs one origin for each position")

    def __len__(self) -> int:
        return len(self.origin)

    @property
    def starts_mid_sentence(self) -> bool:
        """Such a view may begin inside a span."""
        return self.origin[0] > 0


def whole(passage: Passage, origin: Iterable[int]) -> View:
    return View((Excerpt(passage, 0, len(passage)),), tuple(origin))


def plain_view(words: Sequence[str]) -> View:
    return whole(tuple(words), range(len(words)))


def merge_equal(views: Iterable[View]) -> list[View]:
    return [replace(view, count=count) for view, count in Counter(views).items()]


def passages_of(views: Iterable[View]) -> list[Passage]:
    """The distinct passages that these views need encoded."""
    found = (excerpt.passage for view in views for excerpt in view.excerpts if excerpt.passage)
    return list(dict.fromkeys(found))


def seeded_by(words: Sequence[str], seed: int) -> random.Random:
    """Random choices that follow from a sentence's content, and not from its place."""
    return random.Random(content_key([seed, words]))
