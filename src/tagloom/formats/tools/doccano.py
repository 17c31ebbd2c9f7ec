"""doccano's JSON Lines. Its offsets are JavaScript's: UTF-16 units, or graphemes in places."""

import hashlib
import json
import math
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from tagloom.core.errors import Option
from tagloom.core.files import atomic_text
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.records import (
    GUESSED,
    KEPT_ID,
    LINKED,
    RELATIONS,
    Record,
    Records,
    json_line,
    tool_fields,
)
from tagloom.formats.mapping.builder import DocumentBuilder, json_mark, record_builder
from tagloom.formats.mapping.counting import MarkedText, for_browser, undecided_phrases
from tagloom.formats.mapping.json_details import linked, with_details
from tagloom.formats.mapping.offsets import Counting, Mark, utf16_offsets
from tagloom.formats.reading import SAMPLED_DOCUMENTS, Reading, several_keys
from tagloom.formats.tools.annotators import Exported, one_version_each
from tagloom.formats.tools.signatures import DOCCANO_SPAN_KEYS, holds_doccano_spans
from tagloom.formats.tools.unopened import count_unopened
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document, Span
from tagloom.text.origin import BATCH

# doccano credits imported spans to whoever imported them. This key holds a checksum of those that
# Tagloom wrote, so that they can be told from that person's own work.
_AS_WRITTEN = "tagloom_as_written"
_OWN_KEYS = ("relations", "Comments", "annotation_approver", _AS_WRITTEN)
_IMPORTERS_KEYS = ("filename", "upload_name", "example_uuid", "#line_number")
# Keys that would make a written record look like another format's.
_FOREIGN_KEYS = ("spans", "answer", "data", "tokens", "annotation_id", "_input_hash", "_task_hash")


def _mark(record: Record, span: object) -> Mark:
    match span:
        case [start, end, label, *_] | {"start_offset": start, "end_offset": end, "label": label}:
            mark = json_mark(record, {"start": start, "end": end, "label": label})
            return with_details(mark, span)
        case dict():
            return with_details(json_mark(record, span), span)
    raise record.error(tr('a span must be [start, end, "label"], not {span}.', span=shown(span)))


def _marks(record: Record, key: str) -> list[Mark]:
    return [_mark(record, span) for span in record.items(key)]


def _span_key(record: Record, reading: Reading) -> str | None:
    """`entities` comes first: beside it, `label` holds the whole document's classes."""
    fields = record.fields
    filled = [key for key in DOCCANO_SPAN_KEYS if holds_doccano_spans(fields.get(key))]
    is_open = filled[1:] and not reading.options.text_only
    if is_open and len({frozenset(_marks(record, key)) for key in filled}) > 1:
        raise several_keys(record.place, "spans_key", filled)
    present = (key for key in DOCCANO_SPAN_KEYS if fields.get(key) is not None)
    return next(iter(filled), None) or next(present, None)


def _parsed(record: Record, reading: Reading) -> tuple[DocumentBuilder, list[Mark] | None]:
    old_export = "text" not in record.fields and "data" in record.fields
    key = _span_key(record, reading)
    text_key = reading.options.text_key or ("data" if old_export else "text")
    builder = record_builder(record, text_key, (key or "label", *_OWN_KEYS), reading)
    return builder, None if key is None else _marks(record, key)


def _is_export(record: Record) -> bool:
    """Whether doccano itself wrote it, and not a script that copies its shape."""
    return "Comments" in record.fields or "annotation_approver" in record.fields


def _units(records: Records, reading: Reading) -> Sequence[str]:
    """Scripts that write this shape count code points, and a browser drops carriage returns."""
    if reading.options.offsets != "auto":
        return (reading.options.offsets,)
    parsed = (_parsed(record, reading) for record in records.peek() if KEPT_ID not in record.fields)
    telling = (
        MarkedText(builder.text, marks)
        for builder, marks in parsed
        if marks and (not builder.text.isascii() or "\r" in builder.text)
    )
    units = for_browser(list(islice(telling, SAMPLED_DOCUMENTS)))
    if units[0] not in ("utf-16", "code-points"):
        reading.explain(Counting(units[0]).message())
    return units


def _check_count_is_clear(record: Record, sample: MarkedText) -> None:
    if phrases := undecided_phrases(sample):
        raise record.error(
            tr(
                "a span is {first} if its offsets count as doccano's do, and {second} if they "
                "count as Python's do. Add {utf16} for the first, or {points} for the second."
            ),
            first=shown(phrases[0]),
            second=shown(phrases[1]),
            utf16=Option("offsets", "utf-16"),
            points=Option("offsets", "code-points"),
        )


def _first_unopened(records: Records, reading: Reading) -> float:
    """The number of the first record that nobody opened. A folder has a file for each annotator."""
    if records.files > 1 or reading.options.text_only or not any(map(_is_export, records.peek(1))):
        return math.inf
    have_spans = [any(map(each.fields.get, DOCCANO_SPAN_KEYS)) for each in records.search()]
    return len(have_spans) - count_unopened(have_spans, reading) + 1


def kept_on_import(spans: Iterable[Span]) -> list[Span]:
    """Unless its project allows overlaps, doccano drops each span that starts inside another."""
    kept: list[Span] = []
    for span in sorted(spans):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def _digest(spans: Iterable[Span]) -> str:
    listed = [(span.start, span.end, span.label) for span in sorted(spans)]
    return "h" + hashlib.sha256(ascii(listed).encode()).hexdigest()[:8]


def _documents(records: Records, reading: Reading) -> Iterator[Exported]:
    units, first_unopened = _units(records, reading), _first_unopened(records, reading)
    is_scored = records.are_scored(*DOCCANO_SPAN_KEYS)
    has_marks = any(record.is_marked_as_linked for record in records.peek())
    for record in records:
        builder, marks = _parsed(record, reading)
        builder.meta = {key: value for key, value in builder.meta.items() if key != LINKED}
        if marks is not None and record.number < first_unopened:
            if record.relations or record.is_marked_as_linked or not has_marks:
                marks = list(linked(builder, record, marks))
            is_ours = KEPT_ID in record.fields
            if units[1:] and not (is_ours or _is_export(record) or reading.options.text_only):
                _check_count_is_clear(record, MarkedText(builder.text, marks))
            own = ("utf-16",) if is_ours else units
            builder.label(marks, *own, vouched=is_ours)
        written = str(record.fields.get(_AS_WRITTEN, "")).split()
        is_as_written = bool(written) and _digest(builder.spans or ()) in written
        is_guessed = is_scored or record.is_guessed
        yield Exported(builder.build(is_guessed), is_as_written, is_guessed)


def read(records: Records, reading: Reading) -> Iterator[Document]:
    exported = _documents(records, reading)
    if records.files > 1:
        return one_version_each(exported, reading)
    return (each.document for each in exported)


def _record(document: Document) -> dict[str, Any]:
    taken = (*DOCCANO_SPAN_KEYS, *_OWN_KEYS, *_IMPORTERS_KEYS, *_FOREIGN_KEYS)
    record = {"id": document.id, **tool_fields(document, taken)}
    if (spans := document.spans_or_guesses) is not None:
        units = utf16_offsets(document.text)
        record["label"] = [[units[s.start], units[s.end], s.label] for s in spans]
        if document.relations is not None:
            numbers = {span.id: number for number, span in enumerate(spans)}
            record[RELATIONS] = [
                {"id": n, "from_id": numbers[e.head], "to_id": numbers[e.tail], "type": e.label}
                for n, e in enumerate(document.relations)
            ]
    if document.is_guessed or BATCH in document.meta:
        record[_AS_WRITTEN] = f"{_digest(spans or ())} {_digest(kept_on_import(spans or ()))}"
    if document.is_guessed:
        record[GUESSED] = True
    return record


def _for_a_project_with_relations(record: dict[str, Any]) -> dict[str, Any]:
    """Such a project imports spans in another shape."""
    if (spans := record.pop("label", None)) is not None:
        keys = ("id", "start_offset", "end_offset", "label")
        record["entities"] = [dict(zip(keys, (n, *s), strict=True)) for n, s in enumerate(spans)]
    return record | {RELATIONS: record.get(RELATIONS, [])}


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    """doccano's importer fails on a key that some records lack, so those go under `meta`."""
    uses: Counter[str] = Counter()
    with (
        atomic_text(path) as stream,
        tempfile.TemporaryFile("w+", encoding="utf-8", dir=path.parent) as draft,
    ):
        for document in documents:
            record = _record(document)
            uses.update({key: value is not None for key, value in record.items()})
            draft.write(json_line(record))
        patchy = {key for key, count in uses.items() if count < uses["text"]} - {"label", RELATIONS}
        draft.seek(0)
        for line in draft:
            if patchy:
                record = json.loads(line)
                moved = {key: record.pop(key) for key in [*record] if key in patchy - {"meta"}}
                line = json_line(record | {"meta": record.get("meta", {}) | moved})
            if uses[RELATIONS]:
                line = json_line(_for_a_project_with_relations(json.loads(line)))
            stream.write(line)
    return []
