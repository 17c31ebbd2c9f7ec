"""Relations and attributes in JSON, whichever tool or script wrote them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tagloom.core.translation import tr
from tagloom.formats.clues import role_of, whole_number
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.records import RELATIONS, Record
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.offsets import Mark
from tagloom.text.details import unspelled
from tagloom.text.document import Relation

UNTYPED_RELATION = "related"
_END_KEYS = (
    *(("head_span", "child_span"), ("head", "tail"), ("from_id", "to_id"), ("from", "to")),
    *(("source", "target"), ("subject", "object"), ("arg1", "arg2"), ("arg1_id", "arg2_id")),
    *(("head_id", "tail_id"), ("head", "child"), ("h", "t")),
)
_TYPE_KEYS = ("label", "type", "relation", "relation_type", "r")
# What tools keep about a span for their own use, which says nothing of its meaning.
_BOOKKEEPING = re.compile(
    r"(?i)[_<\d].*|.*(hash|colou?r|uuid|_at|_by|tokens?|words?)|answer|user|annotator|source|"
    r"document|example|value|name|entity|is_?(entity|valid|correct)|valid|correct|accept(ed)?"
)


def attributes_in(fields: Mapping[str, Any], used: Collection[str | None] = ()) -> dict[str, Any]:
    """A span's keys beyond those that place and name it, and all under its key `attributes`."""
    attributes: dict[str, Any] = {}
    for key, value in fields.items():
        if key == "attributes" and isinstance(value, dict):
            attributes |= value
        elif key == "attributes" and isinstance(value, list | tuple):
            attributes |= dict(unspelled(each) for each in value if isinstance(each, str))
        elif key.startswith("attributes."):
            name = key.removeprefix("attributes.")
            attributes[name] = list(value) if isinstance(value, tuple) else value
        elif key in used or role_of(key) or _BOOKKEEPING.fullmatch(key.rpartition(".")[2]):
            continue
        elif isinstance(value, str | int | float):
            attributes[key] = value
    return attributes


def with_details(mark: Mark, fields: object, used: Collection[str | None] = ()) -> Mark:
    """The mark with the id and the attributes that its JSON has."""
    if not isinstance(fields, dict) or (len(fields) <= 3 and "id" not in fields):
        return mark
    name, attributes = fields.get("id"), attributes_in(fields, used)
    name = str(name) if isinstance(name, str | int) else None
    return replace(mark, id=name, attributes=attributes) if name or attributes else mark


def _parsed(item: object) -> tuple[object, object, str, Any] | None:
    """A relation's head, tail, type and score."""
    match item:
        case [int(a), int(b), int(c), int(d), str(label), *_]:
            return {"start": a, "end": b}, {"start": c, "end": d}, label, None
        case [int() | str() as head, int() | str() as tail, str(label)]:
            return head, tail, label, None
        case dict():
            fields = {str(key).lower(): value for key, value in item.items()}
            types = (str(fields[key]).strip() for key in _TYPE_KEYS if fields.get(key) is not None)
            label, score = next(types, "") or UNTYPED_RELATION, fields.get("score")
            for head, tail in _END_KEYS:
                if head in fields and tail in fields:
                    return (
                        fields[head],
                        fields[tail],
                        label,
                        score if type(score) is float else None,
                    )
    return None


def linked(builder: DocumentBuilder, record: Record, marks: Sequence[Mark]) -> Sequence[Mark]:
    """Gives the builder the record's relations, and returns the marks with ids to match.

    An end is a span's id or, where spans have none, its number from 0. It may also be its offsets.
    """
    if (listed := record.relations) is None:
        return marks
    has_ids = any(mark.id is not None for mark in marks)
    named = marks if has_ids else [replace(m, id=f"T{n}") for n, m in enumerate(marks, 1)]
    places = {(mark.start, mark.end): mark.id for mark in reversed(named)}
    labelled = {(mark.start, mark.end, mark.label): mark.id for mark in named}
    ids = {mark.id for mark in marks}
    parsed = list(map(_parsed, listed))
    ends = [end for each in parsed if each for end in each[:2]]
    # Spans may have ids such as T1, and relations still number them.
    has_number_ids = any(str(name).isdecimal() for name in ids)
    by_id = has_ids and any(has_number_ids or type(end) is not int for end in ends)

    def id_of(end: object) -> str | None:
        """None where the end is in no known form."""
        match end:
            case {"start": int(start), "end": int(stop)}:
                label = str(end.get("label"))  # type: ignore[attr-defined]
                return labelled.get((start, stop, label)) or places.get((start, stop)) or "?"
            case int() | str() if by_id:
                return str(end)
        if (number := whole_number(end)) is None:
            return None
        if not 0 <= number < len(named):
            cause = tr(
                "a relation names span {number}, and the record has {count} spans. Number them "
                'from 0, or give each span an "id" and name that.'
            )
            raise record.error(cause, number=shown(number), count=len(named))
        return named[number].id or "?"

    relations = []
    for each in parsed:
        head, tail = (id_of(each[0]), id_of(each[1])) if each else (None, None)
        names_no_span = each and by_id and type(each[0]) is str and ids.isdisjoint((head, tail))
        if each and head and tail and not names_no_span:
            relations.append(Relation(head, tail, *each[2:]))
    builder.reading.pass_over(relations=len(listed) - len(relations))
    if listed and not relations:
        return marks  # The key stays among the metadata, as it may be the user's own.
    builder.meta = {key: value for key, value in builder.meta.items() if key != RELATIONS}
    builder.link(relations)
    return named
