"""doccano's JSON Lines. Its offsets are JavaScript's: UTF-16 units."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.detect import DOCCANO_SPAN_KEYS, holds_doccano_spans
from tagloom.corpus.formats.marks import json_mark, offset_units, with_marks
from tagloom.corpus.formats.offsets import Mark, utf16_offsets
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.records import KEPT_ID, Record, json_line, read_records, tool_fields
from tagloom.corpus.formats.source import shown
from tagloom.corpus.model import Document
from tagloom.files import atomic_text

_OWN_KEYS = ("relations", "Comments", "annotation_approver")
# Keys that would make a written record look like another format's.
_FOREIGN_KEYS = ("spans", "answer", "data", "tokens", "annotation_id", "_input_hash", "_task_hash")


def _mark(record: Record, span: object) -> Mark:
    match span:
        case [start, end, label, *_]:
            return json_mark(record, {"start": start, "end": end, "label": label})
        case {"start_offset": start, "end_offset": end, "label": label}:
            return json_mark(record, {"start": start, "end": end, "label": label})
        case dict():
            return json_mark(record, span)
    raise record.error(f'a span must be [start, end, "label"], not {shown(span)}.')


def _span_key(record: Record) -> str | None:
    """`entities` comes first: beside it, `label` holds the whole document's classes."""
    filled = (key for key in DOCCANO_SPAN_KEYS if holds_doccano_spans(record.fields.get(key)))
    present = (key for key in DOCCANO_SPAN_KEYS if record.fields.get(key) is not None)
    return next(filled, None) or next(present, None)


def read(path: Path, options: ReadOptions, account: list[SpanEvent]) -> Iterator[Document]:
    for record in read_records(path, options.encoding):
        old_export = "text" not in record.fields and "data" in record.fields
        key = _span_key(record)
        document = record.document(
            options.text_key or ("data" if old_export else "text"), (key or "label", *_OWN_KEYS)
        )
        if key is not None:
            # Scripts that write this shape count code points; Tagloom's own files never do.
            units = ("utf-16",) if KEPT_ID in record.fields else ("utf-16", "code-points")
            marks = [_mark(record, span) for span in record.items(key)]
            document = with_marks(document, marks, account, offset_units(options, *units))
        yield document


def _record(document: Document) -> dict[str, Any]:
    taken = (*DOCCANO_SPAN_KEYS, *_OWN_KEYS, *_FOREIGN_KEYS)
    record = {"id": document.id, **tool_fields(document, taken)}
    if document.spans is not None:
        units = utf16_offsets(document.text)
        record["label"] = [[units[s.start], units[s.end], s.label] for s in document.spans]
    return record


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    with atomic_text(path) as stream:
        stream.writelines(json_line(_record(document)) for document in documents)
    return []
