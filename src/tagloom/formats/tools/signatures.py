"""Tells which tool wrote a JSON record."""

from collections.abc import Mapping
from typing import Any

from tagloom.formats.mapping.word_lists import has_tokens

DOCCANO_SPAN_KEYS = ("entities", "label", "labels", "annotations")
_TASK_KEYS = frozenset({"id", "created_at", "updated_at", "file_upload"})
_REGION_KINDS = frozenset({"labels", "taxonomy", "hypertextlabels", "paragraphlabels"})


def holds_regions(value: object) -> bool:
    """Whether this is a list of spans as Label Studio's JSON-MIN export has them."""
    match value:
        case [dict(region), *_] if "start" in region:
            return not _REGION_KINDS.isdisjoint(region)
    return False


def holds_doccano_spans(value: object) -> bool:
    match value:
        case [[int() | float(), int() | float(), str() | int(), *_], *_]:
            return True
        case [[str(start), str(end), str(), *_], *_]:
            return start.isdecimal() and end.isdecimal()
        case [{"start_offset": _, "label": _} | {"start": _, "end": _, "label": _}, *_]:
            return True
    return False


def record_format(fields: Mapping[str, Any]) -> str | None:
    """None for a record of no tool's shape, or that several could hold."""
    match fields:
        case {"answer": "accept" | "reject" | "ignore"} | {"_input_hash": _} | {"_task_hash": _}:
            return "prodigy"
        case {"tokens": [{"start": _, "text": _}, *_], "text": _, "spans": list()}:
            return "prodigy"
        case {"annotation_id": _, "annotator": _} | {"task": dict(), "result": _}:
            return "label-studio"
        case {"Comments": list()} if any(key in fields for key in DOCCANO_SPAN_KEYS):
            return "doccano"
        case {"spans": [{"start": _, "end": _, "label": _}, *_] | [] | None}:
            return "tagloom"
        case {"data": dict()} if "text" not in fields and _is_task(fields):
            return "label-studio"
    if any(map(holds_regions, fields.values())) and ("text" in fields or not has_tokens(fields)):
        return "label-studio"
    return "doccano" if any(holds_doccano_spans(fields.get(k)) for k in DOCCANO_SPAN_KEYS) else None


def _is_task(fields: Mapping[str, Any]) -> bool:
    match fields.get("annotations"):
        case [{"result": _}, *_] | [] if "annotations" in fields:
            return True
        case None:
            marks = ("completions", "predictions", "annotations")
            values = (*fields.values(), *fields["data"].values())
            has_own_text = any(isinstance(fields[key], str) for key in fields.keys() - _TASK_KEYS)
            is_bare = not has_own_text and not any(isinstance(value, list) for value in values)
            return is_bare or any(key in fields for key in marks)
    return False
