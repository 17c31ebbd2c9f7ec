"""From spans as a file gives them to a document's spans, with each change accounted for."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tagloom.corpus.account import Outcome, SpanEvent
from tagloom.corpus.formats.offsets import Mark, choose_counting, matches_quote
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.records import Record
from tagloom.corpus.formats.source import BYTE_ORDER_MARK, bad_input, shown
from tagloom.corpus.model import Document, Span


def _whole_number(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    return value if type(value) is int else None


def json_mark(record: Record, span: dict[str, Any], refusal: str | None = None) -> Mark:
    """Check a span's `start`, `end` and `label`, and its optional `text` and `score`."""
    start, end = _whole_number(span.get("start")), _whole_number(span.get("end"))
    label, quote, score = span.get("label"), span.get("text"), span.get("score")
    if start is None or end is None:
        raise record.error(f"a span needs whole numbers as its start and end: {shown(span)}.")
    if type(label) not in (str, int) or not str(label).strip():
        raise record.error(f"the span at {start}-{end} needs a label, not {shown(label)}.")
    if score is not None and (type(score) not in (int, float) or not abs(score) < math.inf):
        raise record.error(f"a span's score must be a number, not {shown(score)}.")
    quote = quote if isinstance(quote, str) else None
    return Mark(start, end, str(label).strip(), quote, score, refusal=refusal)


def offset_units(options: ReadOptions, *likeliest_first: str) -> tuple[str, ...]:
    return likeliest_first if options.offsets == "auto" else (options.offsets,)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and (text[start].isspace() or text[start] == BYTE_ORDER_MARK):
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def _complaint(text: str, mark: Mark, found: tuple[int, int] | None) -> str | None:
    where = f"the {shown(mark.label)} span at {mark.start}-{mark.end}"
    if mark.start > mark.end:
        return f"{where} ends before it starts. Correct its offsets."
    if found is None:
        return (
            f"{where} does not fit the text's {len(text):,} characters. Correct its offsets, "
            "or say how they count with --offsets code-points or --offsets utf-16."
        )
    if mark.quote is not None and not matches_quote(text, found, mark.quote):
        return (
            f"{where} should be {shown(mark.quote)}, but the text there is "
            f"{shown(text[found[0] : found[1]])}. If the text was edited after it was labelled, "
            "restore it; otherwise correct the offsets."
        )
    return None


def with_marks(
    document: Document,
    marks: Sequence[Mark],
    account: list[SpanEvent],
    units: Sequence[str] = ("code-points",),
) -> Document:
    """The document, labelled with the marks. Offsets that miss their text are an error."""
    text = document.text
    locate = choose_counting(text, marks, units)
    spans: dict[Span, None] = {}
    for mark in marks:
        line, found = mark.line or document.line, locate(mark.start, mark.end)
        if not mark.refusal and (complaint := _complaint(text, mark, found)):
            raise bad_input(document.file, line, f"in document {shown(document.id)}, {complaint}")
        given = found or (mark.start, mark.end)
        start, end = _trimmed(text, *found) if found else given
        outcome: Outcome = "left out"
        if mark.refusal:
            reason = mark.refusal
        elif start == end:
            reason = "empty or only white space"
        elif (span := Span(start, end, mark.label, mark.score)) in spans:
            reason = "duplicate of another span"
        else:
            spans[span] = None
            if (start, end) == given:
                continue
            outcome, reason = "moved", "white space at its edge was trimmed"
        place = (document.file, line, document.id, *given)
        account.append(SpanEvent(*place, mark.label, text[given[0] : given[1]], outcome, reason))
    return replace(document, spans=tuple(spans))


def without_marks(
    document: Document,
    marks: Sequence[Mark],
    reason: str,
    account: list[SpanEvent],
    units: Sequence[str],
) -> Document:
    """The document, not labelled, with each of its marks accounted for as left out."""
    with_marks(document, [replace(mark, refusal=reason) for mark in marks], account, units)
    return document
