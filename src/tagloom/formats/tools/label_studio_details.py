"""Relations and attributes as Label Studio has them: as results beside those of their regions."""

from collections.abc import Iterator, Mapping
from typing import Any

from tagloom.formats.mapping.json_details import UNTYPED_RELATION
from tagloom.text.details import unspelled
from tagloom.text.document import Relation

# The <Choices> tag of Tagloom's own setups, in which each choice is a whole attribute.
ATTRIBUTES_CONTROL = "attributes"
_VALUE_KEYS = ("choices", "rating", "number", "datetime", "text")


def attributes_of(control: str, value: Mapping[str, Any]) -> dict[str, Any]:
    """What a region's Choices, Rating, Number, DateTime or TextArea says."""
    given = next(value[key] for key in _VALUE_KEYS if key in value)
    if control == ATTRIBUTES_CONTROL and isinstance(given, list):
        return dict(unspelled(str(choice)) for choice in given)
    is_single = isinstance(given, list) and len(given) == 1
    return {control or "choice": given[0] if is_single else given}


def relations_of(result: Mapping[str, Any]) -> Iterator[Relation]:
    """One for each of the arrow's labels and heads."""
    if result.get("type") != "relation":
        return
    ends = str(result.get("from_id")), str(result.get("to_id"))
    both = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}.get(
        str(result.get("direction")), [ends]
    )
    labels, score = result.get("labels"), result.get("score")
    for label in labels if isinstance(labels, list) and labels else [UNTYPED_RELATION]:
        yield from (Relation(*e, str(label), score if type(score) is float else None) for e in both)


def relation_result(head: str, tail: str, label: str, score: float | None) -> dict[str, Any]:
    result = {"type": "relation", "from_id": head, "to_id": tail, "direction": "right"}
    return {**result, "labels": [label], **({} if score is None else {"score": score})}


def choices_result(region: Mapping[str, Any], control: str, choices: list[str]) -> dict[str, Any]:
    value = {key: region["value"][key] for key in ("start", "end", "text")} | {"choices": choices}
    names = {"id": region["id"], "from_name": control, "to_name": region["to_name"]}
    return {**names, "type": "choices", "value": value}
