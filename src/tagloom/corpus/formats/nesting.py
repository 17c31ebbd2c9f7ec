"""Finds the documents in JSON that wraps them: {"data": {"examples": [...]}}, or keyed by id."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from tagloom.corpus.formats.records import Record, Records, as_fields
from tagloom.corpus.formats.span_lists import KeyPath, is_plain_span, span_lists, value_at
from tagloom.corpus.formats.word_lists import (
    is_token_key,
    sentences_in,
    spread,
    tagged_key,
    text_rank,
)

Route = tuple[KeyPath, ...]  # each step leads to a collection of records

_DEEPEST = 4
_LOOKED_AT = 50


def _has_text(fields: Mapping[str, Any]) -> bool:
    return any(
        text_rank(key) if isinstance(value, str) else is_token_key(key) and sentences_in(value)
        for key, value in fields.items()
    )


def _is_labelled(fields: dict[str, Any]) -> bool:
    if is_plain_span(fields) or (isinstance(fields.get("2"), str) and " " not in fields["2"]):
        return False  # a span, or a [word, tag] pair
    if lists := span_lists(fields):
        has_string = any(isinstance(value, str) for value in fields.values())
        return _has_text(fields) or (
            has_string and any(is_plain_span(i[0]) for i in lists.values()) and "type" not in fields
        )
    fields = spread(fields)
    key = tagged_key(fields)
    return key is not None and len(fields[key]) > 1


def _members(collection: object) -> Iterator[dict[str, Any]]:
    if isinstance(collection, list):
        yield from (as_fields(each) for each in collection if isinstance(each, dict | list))
    elif isinstance(collection, dict):
        for key, each in collection.items():
            if isinstance(each, dict):
                yield {"id": key, **each}


def _collections(fields: Mapping[str, Any], above: KeyPath = ()) -> Iterator[KeyPath]:
    values = list(fields.values())
    are_objects = len(values) > 1 and all(isinstance(each, dict) for each in values)
    if are_objects and values[0].keys() & values[1].keys():
        yield above
        return
    for key, value in fields.items():
        if isinstance(value, list) and any(isinstance(each, dict | list) for each in value[:5]):
            yield (*above, key)
        elif isinstance(value, dict) and len(above) < _DEEPEST:
            yield from _collections(value, (*above, key))


def _routes(fields: dict[str, Any], labelled: bool, depth: int = 0) -> list[Route]:
    """To records that are labelled; or, with `labelled` off, to any that have text.

    {"train": [...], "test": [...]} has two routes, and neither may be lost.
    """
    if depth == _DEEPEST or (not labelled and _has_text(fields)):
        return []
    routes: list[Route] = []
    for path in _collections(fields):
        for member in islice(_members(value_at(fields, path)), _LOOKED_AT):
            is_record = _is_labelled(member) if labelled else _has_text(member)
            if deeper := _routes(member, labelled, depth + 1) or [()] * is_record:
                routes += [(path, *rest) for rest in deeper]
                break
    if routes and _has_text(fields):  # its own spans come before those of its parts
        parts = {route[0] for route in routes}
        if any(is_plain_span(i[0]) for p, i in span_lists(fields).items() if p not in parts):
            return []
    return routes


def _by_row(fields: dict[str, Any]) -> dict[str, Any]:
    """pandas saves a table as {column: {row: value}}."""
    columns = list(fields.values())
    if not all(
        isinstance(each, dict) and each and all(map(str.isdecimal, each)) for each in columns
    ):
        return fields
    rows = columns[0] if len(columns) > 1 else ()
    return (
        {"rows": [{key: fields[key].get(row) for key in fields} for row in rows]}
        if rows
        else fields
    )


def _descend(fields: dict[str, Any], route: Route) -> Iterator[dict[str, Any]]:
    """A record inherits the plain values above it, so that a split can go by its document."""
    if not route:
        yield fields
        return
    inherited = {
        "parent_id" if key == "id" else key: value
        for key, value in fields.items()
        if isinstance(value, str | int | float) and not text_rank(key) and key != "offset"
    }
    for member in _members(value_at(fields, route[0])):
        yield from _descend(
            member | {k: v for k, v in inherited.items() if k not in member}, route[1:]
        )


def _unwrapped(records: Records, routes: list[Route]) -> Iterator[Record]:
    number = 0
    for record in records.search():
        fields = _by_row(record.fields)
        for route in routes:
            origin = {"collection": ".".join(route[0])} if routes[1:] else {}
            for member in _descend(fields, route):
                number += 1
                yield replace(record, fields=origin | member, number=number)


def unwrapped(records: Records) -> Records:
    """The records themselves, where each is a document."""
    sample = [_by_row(record.fields) for record in records.peek(_LOOKED_AT)]
    routes = next(filter(None, (_routes(fields, True) for fields in sample)), None)
    if not routes and not any(_has_text(fields) or span_lists(fields) for fields in sample):
        routes = next(filter(None, (_routes(fields, False) for fields in sample)), None)
    if not routes:
        return records
    return Records(lambda: _unwrapped(records, routes), tag_names=records.tag_names)
