"""doccano's JSON Lines. Its offsets are JavaScript's: UTF-16 units, or graphemes in places."""

import hashlib
import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.annotators import Exported, one_version_each
from tagloom.corpus.formats.dialects import DOCCANO_SPAN_KEYS, holds_doccano_spans
from tagloom.corpus.formats.evidence import Rule, Sample, best_rule
from tagloom.corpus.formats.marks import json_mark
from tagloom.corpus.formats.offsets import NO_RETURNS, Mark, utf16_offsets
from tagloom.corpus.formats.reading import SAMPLED_DOCUMENTS, Reading
from tagloom.corpus.formats.records import GUESSED, KEPT_ID, Record, Records, json_line, tool_fields
from tagloom.corpus.formats.source import shown
from tagloom.corpus.model import Document, Span
from tagloom.corpus.origin import BATCH
from tagloom.files import atomic_text
from tagloom.translation import tr

# doccano files imported spans under whoever imported them. This key tells those from their work.
_AS_WRITTEN = "tagloom_as_written"
_OWN_KEYS = ("relations", "Comments", "annotation_approver", _AS_WRITTEN)
_IMPORTERS_KEYS = ("filename", "upload_name", "example_uuid", "#line_number")
# Keys that would make a written record look like another format's.
_FOREIGN_KEYS = ("spans", "answer", "data", "tokens", "annotation_id", "_input_hash", "_task_hash")
_UNITS = ("utf-16", "code-points", f"utf-16{NO_RETURNS}", f"code-points{NO_RETURNS}", "graphemes")


def _mark(record: Record, span: object) -> Mark:
    match span:
        case [start, end, label, *_]:
            return json_mark(record, {"start": start, "end": end, "label": label})
        case {"start_offset": start, "end_offset": end, "label": label}:
            return json_mark(record, {"start": start, "end": end, "label": label})
        case dict():
            return json_mark(record, span)
    raise record.error(tr('a span must be [start, end, "label"], not {span}.', span=shown(span)))


def _span_key(record: Record) -> str | None:
    """`entities` comes first: beside it, `label` holds the whole document's classes."""
    filled = (key for key in DOCCANO_SPAN_KEYS if holds_doccano_spans(record.fields.get(key)))
    present = (key for key in DOCCANO_SPAN_KEYS if record.fields.get(key) is not None)
    return next(filled, None) or next(present, None)


def _parsed(record: Record, reading: Reading) -> tuple[Document, list[Mark] | None]:
    old_export = "text" not in record.fields and "data" in record.fields
    key = _span_key(record)
    text_key = reading.options.text_key or ("data" if old_export else "text")
    document = record.document(text_key, (key or "label", *_OWN_KEYS))
    return document, None if key is None else [_mark(record, span) for span in record.items(key)]


def _units(records: Records, reading: Reading) -> Sequence[str]:
    """Scripts that write this shape count code points, and a browser drops carriage returns."""
    if reading.options.offsets != "auto":
        return (reading.options.offsets,)
    parsed = (_parsed(record, reading) for record in records.peek() if KEPT_ID not in record.fields)
    telling = (
        Sample(document.text, marks)
        for document, marks in parsed
        if marks and (not document.text.isascii() or "\r" in document.text)
    )
    unit = best_rule(list(islice(telling, SAMPLED_DOCUMENTS)), list(map(Rule, _UNITS))).unit
    if unit in _UNITS[:2]:
        return (unit, "code-points" if unit == "utf-16" else "utf-16")
    reading.explain("counting_excluded", unit=unit)
    return (unit,)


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
    units = _units(records, reading)
    for record in records:
        document, marks = _parsed(record, reading)
        if marks is not None:
            is_ours = KEPT_ID in record.fields
            own = ("utf-16",) if is_ours else units
            document = reading.label(document, marks, *own, vouched=is_ours)
        written = str(record.fields.get(_AS_WRITTEN, "")).split()
        is_as_written = bool(written) and _digest(document.spans or ()) in written
        document = reading.guessed(document) if record.is_guessed else document
        yield Exported(document, is_as_written, record.is_guessed)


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
    if document.is_guessed or BATCH in document.meta:
        record[_AS_WRITTEN] = f"{_digest(spans or ())} {_digest(kept_on_import(spans or ()))}"
    if document.is_guessed:
        record[GUESSED] = True
    return record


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
        patchy = {key for key, count in uses.items() if count < uses["text"]} - {"label"}
        draft.seek(0)
        for line in draft:
            if patchy:
                record = json.loads(line)
                moved = {key: record.pop(key) for key in [*record] if key in patchy - {"meta"}}
                line = json_line(record | {"meta": record.get("meta", {}) | moved})
            stream.write(line)
    return []
