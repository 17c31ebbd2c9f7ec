"""Spans of two labels that meet: one inside the other, or both in a sentence."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from tagloom.text.breaks import masked, sentence_ends
from tagloom.text.document import Document, Span

MOST_IN_A_SENTENCE = 2_500  # a list of that many pairs says nothing of any one

# In the last, the sentence has several spans of either label, so the pair may be an accident.
How = Literal["inside", "sentence", "several"]
HOWS: tuple[How, ...] = ("inside", "sentence", "several")


@dataclass(frozen=True, slots=True)
class Meeting:
    how: How
    first: Span
    second: Span


def ends_of(document: Document, language: str) -> list[int]:
    if document.sentences:
        return [*(sentence.end for sentence in document.sentences[:-1]), len(document.text)]
    return sentence_ends(masked(document.text), language)


def meetings(
    document: Document, labels: tuple[str, str], language: str
) -> Iterator[list[Meeting] | None]:
    """For each sentence with both labels. None where it has too many spans to pair."""
    spans = document.spans_or_guesses or ()
    if not all(any(span.label == label for span in spans) for label in labels):
        return
    ends = ends_of(document, language)
    by_sentence: dict[int, tuple[list[Span], list[Span]]] = {}
    for span in spans:
        if span.label in labels:
            sides = by_sentence.setdefault(bisect_right(ends, span.start), ([], []))
            sides[labels.index(span.label)].append(span)
    for firsts, seconds in by_sentence.values():
        if firsts and seconds:
            is_crowded = len(firsts) * len(seconds) > MOST_IN_A_SENTENCE
            yield None if is_crowded else _paired(firsts, seconds)


def _paired(firsts: Sequence[Span], seconds: Sequence[Span]) -> list[Meeting]:
    """A span that nests with a partner has no need of one that is merely near."""
    nested = [Meeting("inside", a, b) for a, b in product(firsts, seconds) if _nest(a, b)]
    taken = {span for each in nested for span in (each.first, each.second)}
    near = list(product(*([s for s in side if s not in taken] for side in (firsts, seconds))))
    how: How = "sentence" if len(firsts) == len(seconds) == 1 else "several"
    return [*nested, *(Meeting(how, a, b) for a, b in near)]


def _nest(a: Span, b: Span) -> bool:
    return (a.start <= b.start and b.end <= a.end) or (b.start <= a.start and a.end <= b.end)
