"""What a network is told of a word beside its vector: its spelling, and its glossary terms."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tagloom.models.augment.view import View, passages_of
from tagloom.text.glossary import Glossary
from tagloom.text.normalise import normalise_word

# Saved weights depend on these and their order.
_KINDS: tuple[Callable[[str], bool], ...] = (
    str.isupper,
    str.islower,
    str.isdigit,
    lambda character: not character.isalnum(),
)
SPELLING_WIDTH = 2 * len(_KINDS)
_LONGEST_WORD = 48  # bounds what the cache can hold


def spelling_of(views: Sequence[View]) -> NDArray[np.float32]:
    """A row for each position: the kind of its first character, and the kinds among the rest."""
    words = (
        word if isinstance(word, str) else ""
        for view in views
        for passage, start, stop in view.excerpts
        for word in passage[start:stop] or [""] * (stop - start)
    )
    return np.array([_flags(word[:_LONGEST_WORD]) for word in words], np.float32)


@lru_cache(maxsize=65_536)
def _flags(word: str) -> tuple[bool, ...]:
    word = normalise_word(word)
    return tuple(any(map(kind, part)) for part in (word[:1], word[1:]) for kind in _KINDS)


def glossary_flags(glossary: Glossary, views: Sequence[View]) -> NDArray[np.float32]:
    """A row for each position, with a 1 for each of its marks."""
    marks = {
        passage: glossary.marks([word if isinstance(word, str) else "\0" for word in passage])
        for passage in passages_of(views)
    }
    flags = np.zeros((sum(map(len, views)), glossary.mark_count), np.float32)
    first = 0
    for passage, start, stop in (excerpt for view in views for excerpt in view.excerpts):
        for row, own in enumerate(marks.get(passage, [])[start:stop], first):
            if own:
                flags[row, own] = 1
        first += stop - start
    return flags
