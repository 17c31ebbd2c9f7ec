"""The ways in which tools count characters, and which of them a document's spans follow."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product

from tagloom.corpus.formats.source import BYTE_ORDER_MARK

Range = tuple[int, int]
Counting = Callable[[int, int], Range | None]  # None where the offsets do not fit the text

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_INSIDE_WORD = re.compile(r"[^\W\u2e80-\U0010ffff]{2}")  # in scripts that use spaces


@dataclass(frozen=True, slots=True)
class Mark:
    """A span as its file gives it. `quote` is its text, where the file repeats that."""

    start: int
    end: int
    label: str
    quote: str | None = None
    score: float | None = None
    line: int = 0
    refusal: str | None = None  # why it is to be left out


def utf16_offsets(text: str) -> Sequence[int]:
    """The UTF-16 offset of each code point, and of the text's end."""
    if not _ASTRAL.search(text):
        return range(len(text) + 1)
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))


def _counting(text: str, widths: dict[str, int], first: int = 0) -> Counting:
    """Count from `first`, with `widths` for the characters that do not take one place."""
    places: Sequence[int] = range(first, first + len(text) + 1)
    if widths:
        places = list(accumulate((widths.get(each, 1) for each in text), initial=first))

    def locate(start: int, end: int) -> Range | None:
        low, high = bisect_right(places, start) - 1, bisect_left(places, end)
        if low < 0 or high >= len(places) or (places[low], places[high]) != (start, end):
            return None
        return min(low, high), high

    return locate


def _unit_widths(text: str, units: Sequence[str]) -> list[dict[str, int]]:
    wide = dict.fromkeys(_ASTRAL.findall(text), 2)
    return [wide if unit == "utf-16" else {} for unit in units] if wide else [{}]


def _countings(text: str, units: Sequence[str]) -> Iterator[Counting]:
    """The plain count first; then as if line ends or the byte-order mark had been changed."""
    line_ends: list[dict[str, int]] = [{}]
    if "\n" in text:
        line_ends.append({"\r": 0} if "\r" in text else {"\n": 2})
    firsts = (0, -1 if text.startswith(BYTE_ORDER_MARK) else 1)
    for first, line_end, unit in product(firsts, line_ends, _unit_widths(text, units)):
        yield _counting(text, line_end | unit, first)


def _squeezed(text: str) -> str:
    # Tools put a space or a written `\n` in a quote where the text has a line break.
    return "".join(text.replace("\\n", "").replace(BYTE_ORDER_MARK, "").split())


def matches_quote(text: str, found: Range | None, quote: str) -> bool:
    if found is None:
        return False
    covered = text[found[0] : found[1]]
    return covered == quote or _squeezed(covered) == _squeezed(quote)


def _by_quotes(text: str, marks: Sequence[Mark], units: Sequence[str]) -> Counting:
    quoted = [(mark.start, mark.end, mark.quote) for mark in marks if mark.quote is not None]
    best, most = _counting(text, {}), (-1, -1)
    for counting in _countings(text, units):
        found = [(counting(start, end), quote) for start, end, quote in quoted]
        exact = sum(at is not None and text[at[0] : at[1]] == quote for at, quote in found)
        if exact == len(quoted):
            return counting
        agreement = (sum(matches_quote(text, at, quote) for at, quote in found), exact)
        if agreement > most:
            best, most = counting, agreement
    return best


def _misfit(text: str, marks: Sequence[Mark], counting: Counting) -> tuple[bool, bool]:
    """Whether any span lies outside the text, and whether any cuts a word."""
    found = [counting(mark.start, mark.end) for mark in marks]
    edges = (edge for at in found for edge in at or () if edge)
    return None in found, any(_INSIDE_WORD.match(text, edge - 1) for edge in edges)


def choose_counting(text: str, marks: Sequence[Mark], units: Sequence[str]) -> Counting:
    """The count that the content bears out; the first of `units` where it cannot tell."""
    if any(mark.quote is not None for mark in marks):
        return _by_quotes(text, marks, units)
    countings = [_counting(text, widths) for widths in _unit_widths(text, units)]
    if len(countings) == 1:
        return countings[0]
    return min(countings, key=lambda counting: _misfit(text, marks, counting))
