"""Carries spans from a text to an edited copy of it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from tagloom.formats.mapping.offsets import cuts_word
from tagloom.text.document import Span

# Comparing by character takes quadratic time, so longer stretches are compared by word.
_MOST_CHARACTERS = 2_000
_WORD = re.compile(r"[A-Za-z0-9]+|\S")


class _Block(NamedTuple):
    """A stretch of the old text, and the stretch that stands in its place in the new one."""

    start: int
    end: int
    new_start: int
    new_end: int
    is_equal: bool


def _units(text: str, by_word: bool) -> Sequence[str]:
    return _WORD.findall(text) if by_word else "".join(text.split())


def _shared_start(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _blocks(old: str, new: str) -> Iterator[_Block]:
    """Offsets here count all characters but white space, which tools change freely."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    middles = old[start : len(old) - end], new[start : len(new) - end]
    by_word = max(map(len, middles)) > _MOST_CHARACTERS
    before, after = (_units(each, by_word) for each in middles)
    head, tail = (len(_units(each, False)) for each in (old[:start], old[len(old) - end :]))
    at_old, at_new = (list(accumulate(map(len, each), initial=head)) for each in (before, after))
    yield _Block(0, head, 0, head, True)
    for change, a, b, c, d in SequenceMatcher(None, before, after, by_word).get_opcodes():
        yield _Block(at_old[a], at_old[b], at_new[c], at_new[d], change == "equal")
    yield _Block(at_old[-1], at_old[-1] + tail, at_new[-1], at_new[-1] + tail, True)


def similarity(old: str, new: str) -> float:
    """The share of the two texts' characters that they have in common, from 0 to 1."""
    blocks = list(_blocks(old.casefold(), new.casefold()))
    shared = sum(block.end - block.start for block in blocks if block.is_equal)
    return 2 * shared / (blocks[-1].end + blocks[-1].new_end or 1)


def moves(spans: Iterable[Span], old: str, new: str) -> dict[Span, Span]:
    """Each span's place in `new`. One whose words were all deleted is left out."""
    blocks = [block for block in _blocks(old, new) if block.start < block.end]
    starts = [block.start for block in blocks]
    in_old, in_new = ([at for at, c in enumerate(each) if not c.isspace()] for each in (old, new))

    def place_of(character: int) -> tuple[int, int]:
        start, _, new_start, new_end, equal = blocks[bisect_right(starts, character) - 1]
        at = new_start + character - start
        return (at, at + 1) if equal else (new_start, new_end)

    carried = {}
    for span in sorted(spans):  # so that of two that become one, the first stays
        first, last = bisect_left(in_old, span.start), bisect_left(in_old, span.end) - 1
        if first > last or (start := place_of(first)[0]) >= (end := place_of(last)[1]):
            continue
        start, end = in_new[start], in_new[end - 1] + 1
        block = blocks[bisect_right(starts, first) - 1]
        if not block.is_equal and last < block.end and cuts_word(new, start, end):
            continue  # Nothing of it is left, and what stands there belongs to another word.
        # A span on "pum" is to cover "pump" once the missing letter has been typed.
        while _is_cut(new, start) and not _is_cut(old, span.start):
            start -= 1
        while _is_cut(new, end) and not _is_cut(old, span.end):
            end += 1
        carried[span] = span.at(start, end)
    return carried


def _is_cut(text: str, edge: int) -> bool:
    return edge > 0 and cuts_word(text, 0, edge)
