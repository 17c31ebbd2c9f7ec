"""Writes tasks for Label Studio: a person's spans as annotations, a model's as predictions."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import Any
from xml.sax.saxutils import quoteattr

from tagloom.core.files import atomic_text
from tagloom.formats.containers.records import json_line, tool_fields
from tagloom.formats.tools.label_studio import MIN_KEYS
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document, Span
from tagloom.text.origin import NOTE


def _result(document: Document, number: int, span: Span) -> dict[str, Any]:
    text = document.text[span.start : span.end]
    value = {"start": span.start, "end": span.end, "text": text, "labels": [span.label]}
    score = {} if span.score is None else {"score": span.score}
    names = {"id": f"span{number}", "from_name": "label", "to_name": "text", "type": "labels"}
    notes = [fix.note for fix in document.fixes if span in (*fix.present, *fix.suggested)]
    return {**names, "value": value, **score, **({"meta": {"text": notes}} if notes else {})}


def prediction_of(document: Document, spans: Sequence[Span], version: str) -> dict[str, Any]:
    results = [_result(document, *each) for each in enumerate(spans, 1)]
    prediction: dict[str, Any] = {"result": results, "model_version": version}
    if scores := [span.score for span in spans if span.score is not None]:
        prediction["score"] = round(fmean(scores), 4)  # Label Studio sorts tasks by it
    return prediction


def _task_record(document: Document) -> dict[str, Any]:
    task: dict[str, Any] = {"data": tool_fields(document, ("label", *MIN_KEYS))}
    if (spans := document.spans_or_guesses) is None:
        return task
    if document.is_guessed:
        return task | {"predictions": [prediction_of(document, spans, "tagloom")]}
    if document.fixes:  # the spans with every fix made, which open beside the annotation
        fixed = set(spans) - {span for fix in document.fixes for span in fix.present}
        fixed |= {span for fix in document.fixes for span in fix.suggested}
        task["predictions"] = [prediction_of(document, sorted(fixed), "tagloom suggestion")]
    results = [_result(document, *each) for each in enumerate(spans, 1)]
    # Label Studio takes an imported annotation for the ground truth unless it is told otherwise,
    # and that would outrank a correction.
    annotation = {"result": results, "was_cancelled": False, "ground_truth": False}
    return task | {"annotations": [annotation]}


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    with atomic_text(path) as stream:
        stream.write("[")
        for number, document in enumerate(documents):
            stream.write((",\n" if number else "\n") + json_line(_task_record(document))[:-1])
        stream.write("\n]\n")
    return []


def write_setup(tasks: Path, labels: Sequence[str], *, with_note: bool = False) -> Path:
    """The labelling setup that those tasks need, in a new file beside them."""
    names = (tasks.with_name(f"{tasks.stem}-setup{'' if n == 1 else n}.xml") for n in count(1))
    path = next(each for each in names if not each.exists())
    lines = [
        "<View>",
        *[f'  <Header value="${NOTE}"/>'] * with_note,
        '  <Labels name="label" toName="text">',
        *(f"    <Label value={quoteattr(label)}/>" for label in labels or ["Rename me"]),
        "  </Labels>",
        '  <Text name="text" value="$text"/>',
        "</View>\n",
    ]
    with atomic_text(path) as stream:
        stream.write("\n".join(lines))
    return path
