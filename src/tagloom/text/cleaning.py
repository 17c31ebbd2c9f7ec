"""A view of a text without the marks of how it was stored, with offsets into the untouched text.

Saved models depend on these rules. A change to them needs a new `Manifest.cleaning`.
"""

import html
import re
import unicodedata
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from tagloom.text.wrapping import UNSPACED, wrapped_breaks

Edit = tuple[int, int, str]  # a range of the text, and what takes its place

_SPACES = (
    "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
)
# Full-width and half-width forms, and the radicals that PDFs put in the place of kanji.
_VARIANTS = map(chr, [*range(0xFF01, 0xFFEF), *range(0x2F00, 0x2FD6)])
_ONE_FOR_ONE = str.maketrans(
    {each: plain for each in _VARIANTS if len(plain := unicodedata.normalize("NFKC", each)) == 1}
    | dict.fromkeys(_SPACES, " ")
    | dict.fromkeys("\u2010\u2011", "-")
)
# Only tags that editors write, as a report may well say "<limit>" or "a<b".
# _x000D_ is how Excel writes a carriage return.
_MARKUP = re.compile(
    r"""(?P<entity>&(?:amp;)*(?:[a-z]{2,8}\d{0,2}|\#\d{1,7}|\#x[0-9a-f]{1,6});)
    | _x000D_
    | (?P<line><br\s?/?>\n?)
    | </?(?:(?P<block>p|div|li|ul|ol|tr|td|th|table|tbody|h[1-6])|b|i|u|a|em|strong|span|font)
      (?:\s+[\w-]+=[^<>]{1,500})?>""",
    re.IGNORECASE | re.VERBOSE,
)
_INVISIBLE = re.compile("\xad\r?\n|[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]+")
_DECOMPOSED = re.compile(".[\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,4}")
_BESIDE_UNSPACED = re.compile(f"(?<=[{UNSPACED}]) +| (?=[{UNSPACED}])")
_ONE_UNSPACED = re.compile(f"[{UNSPACED}]")
_BETWEEN_UNSPACED = re.compile(f"[{UNSPACED}] (?=[{UNSPACED}])")
_BETWEEN_SINGLES = re.compile(r"(?<=(?<!\S)\S) (?=\S(?!\S))")
# Of the Japanese characters, this share has a space after it where every word or character does.
_SPACED_WORDS, _SPACED_CHARACTERS = 0.3, 0.6
_STOP_BEFORE_LETTER = re.compile(r"[.!?](?=[^\W\d_])")
_BEFORE_STOP = re.compile(r"""(?:\w\w|[\d)\]"'%]| )\Z""")
_AFTER_STOP = re.compile(r"[^\W\d_](?:[^\W\d_]| )")
_ADDRESS = re.compile(r"@|://|www\.", re.IGNORECASE)
_ADDRESS_REACH = 60


@dataclass(frozen=True, slots=True)
class Cleaned:
    text: str
    # For each of its characters, the range of the untouched text that it stands for.
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def untouched(cls, text: str) -> "Cleaned":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def edited(self, edits: Iterable[Edit]) -> "Cleaned":
        """The edits are in order. Each inserts one character, or makes its range no longer."""
        if not (edits := list(edits)):
            return self
        parts, starts, ends, done = list[str](), array("l"), array("l"), 0
        for start, end, new in [*edits, (len(self.text), len(self.text), "")]:
            parts += self.text[done:start], new
            starts.extend(self.starts[done:start])
            ends.extend(self.ends[done:start])
            if new and start == end:
                starts.append(self.starts[start])
                ends.append(self.starts[start])
            elif new:  # Its last character stands for all that is left of the range.
                starts.extend(self.starts[start : start + len(new)])
                ends.extend([*self.ends[start : start + len(new) - 1], self.ends[end - 1]])
            done = end
        return Cleaned("".join(parts), starts, ends)

    def replaced(self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> "Cleaned":
        return self.edited((*each.span(), new(each)) for each in pattern.finditer(self.text))

    def with_plain_forms(self) -> "Cleaned":
        return Cleaned(self.text.translate(_ONE_FOR_ONE), self.starts, self.ends)


def cleaned(text: str) -> Cleaned:
    view = Cleaned.untouched(text)
    if "&" in text or "<" in text or "_x" in text:
        view = view.replaced(_MARKUP, _without_markup)
    if not view.text.isascii():
        view = view.with_plain_forms().replaced(_INVISIBLE, lambda _: "")
        view = view.replaced(_DECOMPOSED, _composed)
        view = view.edited(_spacing_out(view.text))
    if "\n" in view.text:
        view = view.edited(wrapped_breaks(view.text))
    return view.edited(_missing_spaces(view.text))


def _without_markup(found: re.Match[str]) -> str:
    if not found["entity"]:
        return "\n" if found["line"] else "\n\n" if found["block"] else ""
    name = found[0].replace("amp;", "").removeprefix("&") or "amp;"
    # Text that was put in capitals has &NBSP;, which no browser knows.
    known = (plain for each in (name, name.lower()) if len(plain := html.unescape(f"&{each}")) == 1)
    return next(known, found[0])


def _composed(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[0])


def _spacing_out(text: str) -> Iterator[Edit]:
    """The spaces that OCR or a tokenizer put all through Japanese. A writer's own few stay."""
    if not (spaces := len(_BETWEEN_UNSPACED.findall(text))):
        return
    share = spaces / len(_ONE_UNSPACED.findall(text))
    if share >= _SPACED_WORDS:
        patterns = [_BESIDE_UNSPACED, *[_BETWEEN_SINGLES] * (share >= _SPACED_CHARACTERS)]
        for found in re.finditer("|".join(each.pattern for each in patterns), text):
            yield *found.span(), ""


def _missing_spaces(text: str) -> Iterator[Edit]:
    """After a stop, as in "leaked.The", but not in initials, addresses or Japanese."""
    for stop, after in (each.span() for each in _STOP_BEFORE_LETTER.finditer(text)):
        before = text[max(0, stop - _ADDRESS_REACH) : stop]
        around = before.rpartition(" ")[2] + text[stop : stop + _ADDRESS_REACH].partition(" ")[0]
        is_odd = _ADDRESS.search(around) or _ONE_UNSPACED.match(text, after)
        if _BEFORE_STOP.search(before[-2:]) and _AFTER_STOP.match(text, after) and not is_odd:
            yield after, after, " "
