"""Errors as short passages to highlight."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import PurePath
from unicodedata import east_asian_width

from tagloom.core.pages.render import clipped
from tagloom.core.translation import tr
from tagloom.report.mistakes import RIGHT, Outcome
from tagloom.text.document import Span
from tagloom.text.parts import place_at, source_id

CONTEXT = 44  # characters on each side; half as many where they are wide, as in Japanese
LONGEST = 300


@dataclass(frozen=True, slots=True)
class Passage:
    before: str
    marked: str
    after: str
    label: str | None  # None where this side has no span


@dataclass(frozen=True, slots=True)
class ShownError:
    kind: str
    labels: list[str]
    place: str
    gold: Passage
    predicted: Passage


def described_place(file: str, line: int, document: object) -> str:
    """The file's name only: its folders could say more than the sender means to."""
    name, identity = clipped(PurePath(file).name), clipped(document)
    return tr("{file}, line {line}, document {document}", file=name, line=line, document=identity)


def _window(text: str, start: int, end: int) -> tuple[int, int]:
    """The range with its context, cut at spaces where there are any nearby."""
    wide = any(east_asian_width(character) == "W" for character in text[start : start + CONTEXT])
    reach = CONTEXT // 2 if wide else CONTEXT
    first, last = max(0, start - reach), min(len(text), end + reach)
    if first > 0:
        first = text.find(" ", first, first + CONTEXT // 4) + 1 or first
    if last < len(text) and (space := text.rfind(" ", last - CONTEXT // 4, last)) >= 0:
        last = space
    return first, last


def _example(outcome: Outcome) -> ShownError:
    text, spans = outcome.document.text, outcome.spans
    start = min(span.start for span in spans)
    drawn = [*spans, *filter(None, [outcome.around])]
    first, last = _window(text, min(s.start for s in drawn), max(s.end for s in drawn))

    def passage(span: Span | None) -> Passage:
        shown = span or spans[0]
        return Passage(
            "… " * (first > 0) + clipped(text[first : shown.start], LONGEST),
            clipped(text[shown.start : shown.end], LONGEST),
            clipped(text[shown.end : last], LONGEST) + " …" * (last < len(text)),
            span.label if span else None,
        )

    return ShownError(
        outcome.kind,
        [span.label for span in spans],
        described_place(*place_at(outcome.document, start), source_id(outcome.document)),
        passage(outcome.gold or outcome.around),
        passage(outcome.predicted or outcome.around),
    )


def choose_examples(outcomes: Sequence[Outcome], limit: int) -> list[ShownError]:
    """Errors of each kind and label in turn, so that a cap leaves no filter empty."""
    groups: dict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.kind != RIGHT:
            groups[outcome.kind, outcome.spans[0].label].append(outcome)
    in_turn = chain.from_iterable(zip_longest(*sorted(groups.values(), key=len, reverse=True)))
    return [_example(outcome) for outcome in list(filter(None, in_turn))[:limit]]
