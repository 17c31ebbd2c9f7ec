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
from tagloom.formats.tools.label_studio_details import (
    ATTRIBUTES_CONTROL,
    choices_result,
    relation_result,
)
from tagloom.text.account import SpanEvent
from tagloom.text.details import is_set, spelled
from tagloom.text.document import Document, Span
from tagloom.text.origin import NOTE

_ON_EACH_REGION = f' name="{ATTRIBUTES_CONTROL}" toName="text" perRegion="true" choice="multiple"'


def _result(document: Document, number: int, span: Span) -> dict[str, Any]:
    text = document.text[span.start : span.end]
    value = {"start": span.start, "end": span.end, "text": text, "labels": [span.label]}
    score = {} if span.score is None else {"score": span.score}
    names = {"id": f"span{number}", "from_name": "label", "to_name": "text", "type": "labels"}
    notes = [fix.note for fix in document.fixes if span in (*fix.present, *fix.suggested)]
    return {**names, "value": value, **score, **({"meta": {"text": notes}} if notes else {})}


def _results(document: Document, spans: Sequence[Span]) -> list[dict[str, Any]]:
    """A region for each span, in order, and then their attributes and relations."""
    regions = [_result(document, *each) for each in enumerate(spans, 1)]
    results, ids = list(regions), {}
    for span, region in zip(spans, regions, strict=True):
        ids[span.id] = region["id"]
        if choices := [spelled(*each) for each in span.attributes.items() if is_set(each[1])]:
            results.append(choices_result(region, ATTRIBUTES_CONTROL, choices))
    links = (each for each in document.relations or () if {each.head, each.tail} <= ids.keys())
    return results + [relation_result(ids[e.head], ids[e.tail], e.label, e.score) for e in links]


def prediction_of(document: Document, spans: Sequence[Span], version: str) -> dict[str, Any]:
    prediction: dict[str, Any] = {"result": _results(document, spans), "model_version": version}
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
    # Label Studio takes an imported annotation for the ground truth unless it is told otherwise,
    # and that would outrank a correction.
    annotation = {
        "result": _results(document, spans),
        "was_cancelled": False,
        "ground_truth": False,
    }
    return task | {"annotations": [annotation]}


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    with atomic_text(path) as stream:
        stream.write("[")
        for number, document in enumerate(documents):
            stream.write((",\n" if number else "\n") + json_line(_task_record(document))[:-1])
        stream.write("\n]\n")
    return []


def _listing(tag: str, settings: str, item: str, values: Sequence[str]) -> list[str]:
    items = [f"    <{item} value={quoteattr(value)}/>" for value in values]
    return [f"  <{tag}{settings}>", *items, f"  </{tag}>"] if values else []


def write_setup(
    tasks: Path,
    labels: Sequence[str],
    relations: Sequence[str] = (),
    attributes: Sequence[str] = (),
    *,
    with_note: bool = False,
) -> Path:
    """The labelling setup that those tasks need, in a new file beside them."""
    names = (tasks.with_name(f"{tasks.stem}-setup{'' if n == 1 else n}.xml") for n in count(1))
    path = next(each for each in names if not each.exists())
    lines = [
        "<View>",
        *[f'  <Header value="${NOTE}"/>'] * with_note,
        *_listing("Relations", "", "Relation", relations),
        *_listing("Labels", ' name="label" toName="text"', "Label", labels or ["Rename me"]),
        '  <Text name="text" value="$text"/>',
        *_listing("Choices", _ON_EACH_REGION, "Choice", attributes),
        "</View>\n",
    ]
    with atomic_text(path) as stream:
        stream.write("\n".join(lines))
    return path
