"""How a whole file's offsets count, as far as a sample of its spans shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tagloom.formats.mapping.offsets import (
    Mark,
    Range,
    by_pieces,
    counting_of,
    cuts_word,
    matches_quote,
)

# Japanese has no spaces, but a span seldom ends inside a run of katakana or of kanji.
_INSIDE_RUN = re.compile("[ァ-ヺーｦ-ﾟ]{2}|[一-鿿々]{2}")
_SPANS_FOR_RUNS = 10  # fewer would let chance decide


@dataclass(frozen=True, slots=True)
class Rule:
    unit: str
    ends_included: bool = False


@dataclass(frozen=True, slots=True)
class Sample:
    text: str
    marks: Sequence[Mark]
    tokens: Sequence[Range] | None = None  # where the file gives them


def _is_odd(text: str, start: int, end: int, by_runs: bool) -> bool:
    if start == end or text[start].isspace() or text[end - 1].isspace():
        return True
    return cuts_word(text, start, end) or (
        by_runs and any(edge and _INSIDE_RUN.match(text, edge - 1) for edge in (start, end))
    )


def misfits(samples: Sequence[Sample], rule: Rule) -> float:
    """The spans that miss their quote or cut a word. One outside its text counts for more."""
    by_runs = sum(len(sample.marks) for sample in samples) >= _SPANS_FOR_RUNS
    count = 0.0
    for sample in samples:
        text, tokens = sample.text, sample.tokens
        by_tokens = rule.unit == "tokens" and tokens
        locate = by_pieces(by_tokens) if by_tokens else counting_of(text, rule.unit)
        starts, ends = map(set, zip(*tokens, strict=True)) if tokens else (None, None)
        for mark in sample.marks:
            found = locate(mark.start, mark.end + rule.ends_included)
            if found is None:
                count += 3
            elif mark.quote is not None:
                count += not matches_quote(text, found, mark.quote)
            elif starts and ends:
                count += found[0] not in starts or found[1] not in ends
            else:
                count += _is_odd(text, *found, by_runs)
    return count


def best_rule(samples: Sequence[Sample], rules: Sequence[Rule]) -> Rule:
    """The first of the rules, unless a later one leaves under half as many misfits."""
    best, fewest = rules[0], misfits(samples, rules[0])
    for rule in rules[1:]:
        if fewest and (count := misfits(samples, rule)) * 2 < fewest:
            best, fewest = rule, count
    return best
