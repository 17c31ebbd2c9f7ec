"""Label Studio's JSON and JSON-MIN exports, and the files that it syncs to storage."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.detect import holds_regions
from tagloom.corpus.formats.marks import json_mark, offset_units, with_marks, without_marks
from tagloom.corpus.formats.offsets import Mark
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.records import KEPT_ID, Record, json_line, read_records, tool_fields
from tagloom.corpus.model import Document, Span
from tagloom.corpus.store import span_record
from tagloom.files import atomic_text

_MIN_KEYS = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_ADDRESS = re.compile(r"(https?://|s3://|gs://|azure-blob://|/data/)\S+")


@dataclass(frozen=True, slots=True)
class _Annotation:
    marks: list[Mark]
    cancelled: bool
    rank: tuple[bool, str]  # ground truth first, then the latest


def _annotation(record: Record, regions: Iterable[Record]) -> _Annotation:
    marks = []
    for region in regions:
        if "start" in region.fields:  # choices and relations have no offsets
            labels = region.items("labels")
            refusal = None if labels else "it has no label"
            for label in labels or ["?"]:
                marks.append(json_mark(record, region.fields | {"label": label}, refusal))
    fields = record.fields
    cancelled = fields.get("was_cancelled") or fields.get("skipped")
    time = fields.get("updated_at") or fields.get("created_at") or ""
    rejected = fields.get("last_action") == "rejected"  # by a reviewer
    rank = (bool(fields.get("ground_truth")), str(time))
    return _Annotation(marks, bool(cancelled or rejected), rank)


def _full_annotation(record: Record) -> _Annotation:
    regions = []
    for result in record.parts("result"):
        value = result.part(result.fields.get("value", {}), '"value"').fields
        regions.append(replace(result, fields={"score": result.fields.get("score"), **value}))
    return _annotation(record, regions)


def _task(record: Record) -> tuple[Record, list[_Annotation]]:
    """The task's data, with its id, and the annotations that this record holds."""
    fields = record.fields
    if "task" in fields and "result" in fields:
        task = record.part(fields["task"], '"task"')
        annotations = [_full_annotation(record)]
    elif isinstance(fields.get("data"), dict) and "annotation_id" not in fields:
        task = record
        key = "annotations" if "annotations" in fields else "completions"
        annotations = [_full_annotation(each) for each in record.parts(key)]
    else:
        keys = [key for key, value in fields.items() if holds_regions(value)]
        regions = [region for key in keys for region in record.parts(key)]
        data = {key: value for key, value in fields.items() if key not in (*keys, *_MIN_KEYS)}
        annotated = regions or fields.get("annotation_id") not in (None, "")
        return replace(record, fields=data), [_annotation(record, regions)] if annotated else []
    data = dict(task.part(task.fields.get("data"), '"data"').fields)
    # An id in the data is the user's own; the task's is Label Studio's.
    data.setdefault(KEPT_ID, data.get("id", task.fields.get("id")))
    if "meta" not in data and task.fields.get("meta"):
        data["meta"] = task.fields["meta"]
    return replace(record, fields=data), annotations


def _text_key(data: Record, marks: list[Mark], earlier_key: str) -> str:
    """The labelling setup names the text's key, and is not exported, so the spans must tell."""
    texts = {key: value for key, value in data.fields.items() if isinstance(value, str)}
    keys = [key for key in texts if key not in ("id", KEPT_ID)]
    quoting = [key for key in keys if any(m.quote and m.quote in texts[key] for m in marks)]
    keys = quoting or keys
    return keys[0] if len(keys) == 1 else earlier_key


def _labelled(
    document: Document,
    annotations: list[_Annotation],
    units: tuple[str, ...],
    account: list[SpanEvent],
) -> Document:
    done = [each for each in annotations if not each.cancelled]
    chosen = max(reversed(done), key=lambda each: each.rank, default=None)
    kept = {(mark.start, mark.end, mark.label) for mark in chosen.marks} if chosen else set()
    for other in annotations:
        if lost := [m for m in other.marks if (m.start, m.end, m.label) not in kept]:
            reason = "skipped or rejected" if other.cancelled else "replaced by another annotation"
            without_marks(document, lost, f"{reason} in Label Studio", account, units)
    return with_marks(document, chosen.marks, account, units) if chosen else document


def read(path: Path, options: ReadOptions, account: list[SpanEvent]) -> Iterator[Document]:
    units = offset_units(options, "code-points", "utf-16")  # older releases count UTF-16
    tasks: Iterable[tuple[Record, list[_Annotation]]]
    tasks = map(_task, read_records(path, options.encoding))
    if path.is_dir():  # storage has a file for each annotation, in no order of tasks
        tasks = sorted(tasks, key=lambda task: (isinstance(task[0].id(), str), task[0].id()))
    key = "text"
    # JSON-MIN has a row for each annotation of a task.
    for _, rows in groupby(tasks, key=lambda task: (task[0].id(), task[0].fields)):
        copies, by_row = zip(*rows, strict=True)
        annotations = [annotation for row in by_row for annotation in row]
        marks = [mark for annotation in annotations for mark in annotation.marks]
        key = options.text_key or _text_key(copies[0], marks, key)
        document = copies[0].document(key, ())
        if _ADDRESS.fullmatch(document.text) and any(m.end > len(document.text) for m in marks):
            raise copies[0].error("the task holds the text's address, not the text. Put it in.")
        yield _labelled(document, annotations, units, account)


def _result(document: Document, number: int, span: Span) -> dict[str, Any]:
    value = span_record(span)
    score = {"score": value.pop("score")} if "score" in value else {}
    value |= {"text": document.text[span.start : span.end], "labels": [value.pop("label")]}
    names = {"id": f"span{number}", "from_name": "label", "to_name": "text", "type": "labels"}
    return {**names, "value": value, **score}


def _task_record(document: Document) -> dict[str, Any]:
    task: dict[str, Any] = {"data": tool_fields(document, ("label", *_MIN_KEYS))}
    if document.spans is not None:
        results = [_result(document, *each) for each in enumerate(document.spans, 1)]
        task["annotations"] = [{"result": results}]
    return task


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    with atomic_text(path) as stream:
        stream.write("[")
        for number, document in enumerate(documents):
            stream.write((",\n" if number else "\n") + json_line(_task_record(document))[:-1])
        stream.write("\n]\n")
    return []
