"""From spans as a file gives them to a document's spans, with each change accounted for."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tagloom.core.errors import InputError, Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import BYTE_ORDER_MARK, bad_input, shown
from tagloom.formats.containers.records import Record
from tagloom.formats.mapping.offsets import Mark, choose_counting, matches_quote
from tagloom.text.account import Outcome, SpanEvent
from tagloom.text.document import Document, Span

ADDRESS = re.compile(
    r"((https?|s3|gs|azure-blob|file)://|/data/)\S+|[\w./\\-]+\.(txt|html?|pdf|xml|json)"
)


def whole_number(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    return value if type(value) is int else None


def json_mark(
    record: Record, span: dict[str, Any], refusal: str | None = None, line: int = 0
) -> Mark:
    """Check a span's `start`, `end` and `label`, and its optional `text` and `score`."""
    start, end = whole_number(span.get("start")), whole_number(span.get("end"))
    label, quote, score = span.get("label"), span.get("text"), span.get("score")
    if start is None or end is None:
        raise record.error(
            tr("a span needs whole numbers as its start and end: {span}.", span=shown(span))
        )
    if type(label) not in (str, int) or not str(label).strip():
        raise record.error(
            tr(
                "the span at {start}-{end} needs a label, not {label}.",
                start=start,
                end=end,
                label=shown(label),
            )
        )
    if score is not None and (type(score) not in (int, float) or not abs(score) < math.inf):
        raise record.error(tr("a span's score must be a number, not {score}.", score=shown(score)))
    quote = quote if isinstance(quote, str) else None
    return Mark(start, end, str(label).strip(), quote, score, line, refusal)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and (text[start].isspace() or text[start] == BYTE_ORDER_MARK):
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def _check_fit(document: Document, mark: Mark, found: tuple[int, int] | None) -> None:
    text = document.text
    if found is not None and (mark.quote is None or matches_quote(text, found, mark.quote)):
        return
    if ADDRESS.fullmatch(text):
        raise address_error(document)
    if mark.start > mark.end:
        cause = tr(
            "in document {id}, the {label} span at {start}-{end} ends before it starts. Correct "
            "its offsets."
        )
    elif found is None:
        cause = tr(
            "in document {id}, the {label} span at {start}-{end} does not fit the text's "
            "{length:,} characters. Correct its offsets, or say how they count with {option}: "
            "code-points, utf-16, graphemes, bytes or tokens."
        )
    else:
        cause = tr(
            "in document {id}, the {label} span at {start}-{end} should be {quote}, but the text "
            "there is {found}. If the text was edited after it was labelled, restore it; otherwise "
            "correct the offsets."
        )
    raise bad_input(
        document.file,
        mark.line or document.line,
        cause,
        id=shown(document.id),
        label=shown(mark.label),
        start=mark.start,
        end=mark.end,
        length=len(text),
        quote=shown(mark.quote),
        found=found and shown(text[found[0] : found[1]]),
        option=Option("offsets"),
    )


def address_error(document: Document) -> InputError:
    return bad_input(
        document.file,
        document.line,
        tr(
            "the task holds the text's address, {text}, and not the text that its spans are in. "
            "Put the text in its place.",
            text=shown(document.text),
        ),
    )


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
        if not mark.refusal:
            _check_fit(document, mark, found)
        given = found or (mark.start, mark.end)
        start, end = _trimmed(text, *found) if found else given
        outcome: Outcome = "left out"
        if mark.refusal:
            reason = mark.refusal
        elif start == end:
            reason = "empty"
        elif (span := Span(start, end, mark.label, mark.score, mark.id, mark.attributes)) in spans:
            reason = "duplicate"
        else:
            spans[span] = None
            if (start, end) == given:
                continue
            outcome, reason = "moved", "trimmed"
        place = (document.file, line, document.id, *given)
        phrase = text[given[0] : given[1]] or mark.quote or ""
        account.append(SpanEvent(*place, mark.label, phrase, outcome, reason))
    return replace(document, spans=tuple(spans))
