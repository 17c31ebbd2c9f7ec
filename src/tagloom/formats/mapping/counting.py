"""Infers how offsets count, from quotes, tokens and the edges of words. Nothing else does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from tagloom.formats.mapping.offsets import (
    ASTRAL,
    CHARACTERS,
    FROM_ONE,
    NO_RETURNS,
    Counting,
    Locator,
    Mark,
    Range,
    cuts_word,
    locator,
    matches_quote,
    resaved_locators,
)
from tagloom.formats.options import ReadOptions

_UTF16 = Counting("utf-16")
_UNITS = (_UTF16, *map(Counting, (f"code-points{NO_RETURNS}", "bytes", "graphemes")))
_INCLUDED = Counting("code-points", ends_included=True)
_ODD = (_INCLUDED, Counting(FROM_ONE, True), Counting(FROM_ONE), Counting("utf-16", True))
_TOKENS = (Counting("tokens"), Counting("tokens", ends_included=True))
_BROWSER_OR_SCRIPT = ("utf-16", "code-points")

# Japanese has no spaces, but a span seldom ends inside a run of katakana or of kanji.
_INSIDE_RUN = re.compile("[ァ-ヺーｦ-ﾟ]{2}|[一-鿿々]{2}")
_SPANS_FOR_RUNS = 10  # fewer would let chance decide
_SPANS_FOR_ENDS = 20  # among so many, some span is one token long


@dataclass(frozen=True, slots=True)
class MarkedText:
    text: str
    marks: Sequence[Mark]
    tokens: Sequence[Range] | None = None  # where the file gives them


def _is_odd(text: str, start: int, end: int, by_runs: bool) -> bool:
    if start == end or text[start].isspace() or text[end - 1].isspace():
        return True
    return cuts_word(text, start, end) or (
        by_runs and any(edge and _INSIDE_RUN.match(text, edge - 1) for edge in (start, end))
    )


def misfits(samples: Sequence[MarkedText], counting: Counting) -> int:
    """The spans that miss their quote or cut a word. One outside its text counts as three."""
    by_runs = sum(len(sample.marks) for sample in samples) >= _SPANS_FOR_RUNS
    count = 0
    for sample in samples:
        text, tokens = sample.text, sample.tokens
        locate = locator(text, counting.unit, tokens)
        starts, ends = map(set, zip(*tokens, strict=True)) if tokens else (None, None)
        for mark in sample.marks:
            found = locate(mark.start, mark.end + counting.ends_included)
            if found is None:
                count += 3
            elif mark.quote is not None:
                count += not matches_quote(text, found, mark.quote)
            elif starts and ends:
                count += found[0] not in starts or found[1] not in ends
            else:
                count += _is_odd(text, *found, by_runs)
    return count


def _best(samples: Sequence[MarkedText], likeliest_first: Sequence[Counting]) -> Counting:
    """A later one wins only if it leaves under half as many misfits."""
    best, fewest = likeliest_first[0], misfits(samples, likeliest_first[0])
    for counting in likeliest_first[1:]:
        if fewest and (count := misfits(samples, counting)) * 2 < fewest:
            best, fewest = counting, count
    return best


def for_one_text(sample: MarkedText, units: Sequence[str]) -> Locator:
    """The count that the text bears out; the first of `units` where it cannot tell."""
    text, marks = sample.text, sample.marks
    locators = (locator(text, unit, sample.tokens) for unit in units)

    def faults(locate: Locator) -> tuple[bool, bool]:
        found = [locate(mark.start, mark.end) for mark in marks]
        return None in found, any(cuts_word(text, *at) for at in found if at and at[1])

    if not (quoted := [(m.start, m.end, m.quote) for m in marks if m.quote is not None]):
        can_differ = units[1:] and not text.isascii() and ASTRAL.search(text)
        return min(locators, key=faults) if can_differ else next(locators)
    agreements = {}
    for locate in chain(locators, resaved_locators(text, units)):
        found = [(locate(start, end), quote) for start, end, quote in quoted]
        exact = sum(at is not None and text[at[0] : at[1]] == quote for at, quote in found)
        if exact == len(quoted):
            return locate
        agreements[locate] = sum(matches_quote(text, at, quote) for at, quote in found), exact
    return max(agreements, key=agreements.__getitem__)


def for_any_file(
    samples: Sequence[MarkedText], options: ReadOptions, likely: Counting, has_tokens: bool
) -> tuple[Counting, list[Counting]]:
    """The counting that fits best, and those by tokens that nothing rules out.

    `likely` is what the names of the file's keys suggest. Its rule for ends is that of tokens.
    """
    marks = [mark for sample in samples for mark in sample.marks]
    is_few = len(marks) < _SPANS_FOR_ENDS
    is_included = likely.ends_included and (is_few or any(m.start >= m.end for m in marks))
    tokens = _TOKENS[::-1] if is_included else _TOKENS
    tried = [CHARACTERS, *_UNITS]
    if options.offsets == "tokens":
        tried = [*tokens]
    elif options.offsets != "auto":
        tried = [Counting(options.offsets), Counting(options.offsets, ends_included=True)]
    elif has_tokens:
        tried = [*tokens, *tried, *_ODD] if likely.unit == "tokens" else [*tried, *tokens, *_ODD]
    elif misfits(samples, CHARACTERS) * 2 >= len(marks):
        tried += [*_ODD, *tokens]
    if options.ends != "auto":
        tried = [*dict.fromkeys(Counting(e.unit, options.ends == "included") for e in tried)]
    best = _best(samples, tried)
    may_be_open = is_few if best.unit == "tokens" else has_tokens
    rivals = [each for each in tried if may_be_open and each != best and each.unit == "tokens"]
    return best, [each for each in rivals if misfits(samples, each) <= misfits(samples, best)]


def for_browser(samples: Sequence[MarkedText]) -> Sequence[str]:
    """The unit of a file that a browser or a script wrote; two where it does not show which."""
    others = (f"utf-16{NO_RETURNS}", f"code-points{NO_RETURNS}", "graphemes")
    unit = _best(samples, [*map(Counting, (*_BROWSER_OR_SCRIPT, *others))]).unit
    if unit in others:
        return (unit,)
    differing = list(filter(_rival_phrases, samples))
    best = {_best(differing, each) for each in ((_UTF16, CHARACTERS), (CHARACTERS, _UTF16))}
    return (best.pop().unit,) if len(best) == 1 else _BROWSER_OR_SCRIPT


def _rival_phrases(sample: MarkedText) -> list[str]:
    """The first span that UTF-16 and code points place differently, as each of them has it."""
    locators = [locator(sample.text, unit) for unit in _BROWSER_OR_SCRIPT]
    for mark in sample.marks:
        places = [locate(mark.start, mark.end) for locate in locators]
        if places[0] != places[1]:
            return [sample.text[slice(*each)] if each else "" for each in places]
    return []


def undecided_phrases(sample: MarkedText) -> list[str]:
    """A span in UTF-16 and in code points, if the two differ and fit the text equally well."""
    phrases = _rival_phrases(sample)
    return phrases if phrases and misfits([sample], _UTF16) == misfits([sample], CHARACTERS) else []


def better_counting(samples: Sequence[MarkedText]) -> Counting | None:
    """The one that would mend spans which were read as code points, and fit badly."""
    tokens = _TOKENS if any(" " in sample.text for sample in samples) else ()
    best = _best(samples, [CHARACTERS, *_UNITS, _INCLUDED, *tokens])
    fits = misfits(samples, best) * 4 <= sum(len(sample.marks) for sample in samples)
    return best if fits and best != CHARACTERS else None
