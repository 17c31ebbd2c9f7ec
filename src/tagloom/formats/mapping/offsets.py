"""The ways in which tools count their way through a text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise, product
from typing import Any

from tagloom.core.messages import Message
from tagloom.formats.containers.files import BYTE_ORDER_MARK
from tagloom.text.document import Span

Range = tuple[int, int]
# From a file's start and end to code points. None where they do not fit the text.
Locator = Callable[[int, int], Range | None]

NO_RETURNS = " without returns"  # after a unit's name: a browser drops each carriage return
FROM_ONE = "code-points from 1"  # as a spreadsheet counts
ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # the characters that are two units of UTF-16

# Only in scripts that use spaces, which those from Thai to Khmer do not.
_INSIDE_WORD = re.compile(r"[^\W\u0e00-\u109f\u1780-\u17ff\u2e80-\U0010ffff]{2}")
_WORD = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class Counting:
    unit: str
    ends_included: bool = False

    def message(self) -> Message:
        code = "counting_included" if self.ends_included else "counting_excluded"
        return Message(code, {"unit": self.unit})


CHARACTERS = Counting("code-points")


@dataclass(frozen=True, slots=True)
class Mark:
    """A span as its file gives it. `quote` is its text, where the file repeats that."""

    start: int
    end: int
    label: str
    quote: str | None = None
    score: float | None = None
    line: int = 0
    refusal: str | None = None  # the code of the reason why it is to be left out
    id: str | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict, compare=False)
    is_widened: bool = False  # to whole tokens, by its reader

    @classmethod
    def of(cls, span: Span) -> "Mark":
        start, end, label, score, name, attributes = span.row()
        return cls(start, end, label, score=score, id=name, attributes=attributes)


def utf16_offsets(text: str) -> Sequence[int]:
    """The UTF-16 offset of each code point, and of the text's end."""
    if not ASTRAL.search(text):
        return range(len(text) + 1)
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))


def cuts_word(text: str, start: int, end: int) -> bool:
    return bool(
        (start and _INSIDE_WORD.match(text, start - 1)) or _INSIDE_WORD.match(text, end - 1)
    )


def _by_widths(text: str, widths: dict[str, int], first: int = 0) -> Locator:
    """Count from `first`, with `widths` for the characters that do not take one place."""
    if not widths:
        last = first + len(text)
        return lambda start, end: (
            (start - first, end - first) if first <= start <= end <= last else None
        )
    places = list(accumulate((widths.get(each, 1) for each in text), initial=first))

    def locate(start: int, end: int) -> Range | None:
        low, high = bisect_right(places, start) - 1, bisect_left(places, end)
        if low < 0 or high >= len(places) or (places[low], places[high]) != (start, end):
            return None
        return min(low, high), high

    return locate


def _by_pieces(pieces: Sequence[Range]) -> Locator:
    return lambda start, end: (
        (pieces[start][0], pieces[end - 1][1]) if 0 <= start < end <= len(pieces) else None
    )


def _graphemes(text: str) -> list[Range]:
    from icu4py.breakers import CharacterBreaker

    return list(pairwise(accumulate(map(len, CharacterBreaker(text, "en")), initial=0)))


def _widths(text: str, unit: str) -> dict[str, int]:
    widths = {"\r": 0} if unit.endswith(NO_RETURNS) and "\r" in text else {}
    if text.isascii():
        return widths
    if unit.startswith("utf-16"):
        return widths | dict.fromkeys(ASTRAL.findall(text), 2)
    return {each: len(each.encode()) for each in set(text)} if unit == "bytes" else widths


def locator(text: str, unit: str, tokens: Sequence[Range] | None = None) -> Locator:
    """Where the file gives no `tokens`, white space parts them."""
    if unit == "tokens":
        return _by_pieces(tokens or [word.span() for word in _WORD.finditer(text)])
    if unit == "graphemes" and (not text.isascii() or "\r" in text):
        return _by_pieces(_graphemes(text))
    return _by_widths(text, _widths(text, unit), int(unit == FROM_ONE))


def resaved_locators(text: str, units: Sequence[str]) -> Iterator[Locator]:
    """As if the line ends or the byte-order mark had changed since the text was labelled."""
    line_ends: list[dict[str, int]] = [{}]
    if "\n" in text:
        line_ends.append({"\r": 0} if "\r" in text else {"\n": 2})
    firsts = (0, -1 if text.startswith(BYTE_ORDER_MARK) else 1)
    for first, line_end, unit in product(firsts, line_ends, units):
        yield _by_widths(text, line_end | _widths(text, unit), first)


def _squeezed(text: str) -> str:
    # Tools put a space or a written `\n` in a quote where the text has a line break.
    return "".join(text.replace("\\n", "").replace(BYTE_ORDER_MARK, "").split())


def matches_quote(text: str, found: Range | None, quote: str) -> bool:
    if found is None:
        return False
    covered = text[found[0] : found[1]]
    return covered == quote or _squeezed(covered) == _squeezed(quote)
