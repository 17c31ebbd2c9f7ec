"""Writes tasks for Label Studio: a person's spans as annotations, a model's as predictions."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.label_studio import MIN_KEYS
from tagloom.corpus.formats.records import json_line, tool_fields
from tagloom.corpus.model import Document, Span
from tagloom.corpus.store import span_record
from tagloom.files import atomic_text


def _result(document: Document, number: int, span: Span) -> dict[str, Any]:
    value = span_record(span)
    score = {"score": value.pop("score")} if "score" in value else {}
    value |= {"text": document.text[span.start : span.end], "labels": [value.pop("label")]}
    names = {"id": f"span{number}", "from_name": "label", "to_name": "text", "type": "labels"}
    return {**names, "value": value, **score}


def _task_record(document: Document) -> dict[str, Any]:
    task: dict[str, Any] = {"data": tool_fields(document, ("label", *MIN_KEYS))}
    if (spans := document.spans_or_guesses) is None:
        return task
    results = [_result(document, *each) for each in enumerate(spans, 1)]
    if not document.is_guessed:
        return task | {"annotations": [{"result": results, "was_cancelled": False}]}
    prediction: dict[str, Any] = {"result": results, "model_version": "tagloom"}
    if scores := [span.score for span in spans if span.score is not None]:
        prediction["score"] = round(fmean(scores), 4)  # Label Studio sorts tasks by it
    return task | {"predictions": [prediction]}


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    with atomic_text(path) as stream:
        stream.write("[")
        for number, document in enumerate(documents):
            stream.write((",\n" if number else "\n") + json_line(_task_record(document))[:-1])
        stream.write("\n]\n")
    return []
