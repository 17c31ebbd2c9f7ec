"""Finds the documents in JSON that wraps them: {"data": {"examples": [...]}}, or keyed by id."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from tagloom.formats.clues import has_several_words, is_token_key, text_rank
from tagloom.formats.containers.key_paths import KeyPath, value_at
from tagloom.formats.containers.records import Record, Records, as_fields
from tagloom.formats.mapping.span_items import is_plain_span, span_lists
from tagloom.formats.mapping.text_choice import Route
from tagloom.formats.mapping.word_lists import sentences_in, spread, tagged_key

DEEPEST_ROUTE = 4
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


def members_of(collection: object) -> Iterator[dict[str, Any]]:
    if isinstance(collection, list):
        for each in collection:
            if isinstance(each, dict | list | str):
                yield {"text": each} if isinstance(each, str) else as_fields(each)
    elif isinstance(collection, dict):
        for key, each in collection.items():
            if isinstance(each, dict):
                yield {"id": key, **each}


def _is_record(value: object) -> bool:
    """A list may hold bare texts, which are not words or tags."""
    return isinstance(value, dict | list) or (isinstance(value, str) and has_several_words(value))


def collections_in(
    fields: Mapping[str, Any], by_id: bool = True, above: KeyPath = ()
) -> Iterator[KeyPath]:
    """Lists of records and, with `by_id`, objects that hold a record under each key."""
    values = list(fields.values())
    are_objects = by_id and len(values) > 1 and all(isinstance(each, dict) for each in values)
    if are_objects and values[0].keys() & values[1].keys():
        yield above
        return
    for key, value in fields.items():
        if isinstance(value, list) and any(map(_is_record, value[:5])):
            yield (*above, key)
        elif isinstance(value, dict) and len(above) < DEEPEST_ROUTE:
            yield from collections_in(value, by_id, (*above, key))


def _routes(fields: dict[str, Any], depth: int = 0) -> list[Route]:
    """The ways down to records that are labelled.

    {"train": [...], "test": [...]} has two, and neither may be lost.
    """
    if depth == DEEPEST_ROUTE:
        return []
    routes: list[Route] = []
    for path in collections_in(fields):
        for member in islice(members_of(value_at(fields, path)), _LOOKED_AT):
            if deeper := _routes(member, depth + 1) or [()] * _is_labelled(member):
                routes += [(path, *rest) for rest in deeper]
                break
    if routes and _has_text(fields):  # its own spans come before those of its parts
        parts = {route[0] for route in routes}
        if any(is_plain_span(i[0]) for p, i in span_lists(fields).items() if p not in parts):
            return []
    return routes


def by_row(fields: dict[str, Any]) -> dict[str, Any]:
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


def _descend(fields: dict[str, Any], route: Route, text_key: str) -> Iterator[dict[str, Any]]:
    """A record inherits the plain values above it, so that a split can go by its document."""
    if not route:
        yield fields
        return
    inherited = {
        "parent_id" if key == "id" else key: value
        for key, value in fields.items()
        if isinstance(value, str | int | float)
        and not text_rank(key)
        and key not in ("offset", text_key)
    }
    for member in members_of(value_at(fields, route[0])):
        yield from _descend(
            member | {k: v for k, v in inherited.items() if k not in member}, route[1:], text_key
        )


def along(records: Records, routes: list[Route], text_key: str = "") -> Records:
    """The records at the end of the routes. None inherits a value under `text_key`."""

    def inner() -> Iterator[Record]:
        number = 0
        for record in records.search():
            fields = by_row(record.fields)
            for route in routes:
                origin = {"collection": ".".join(route[0])} if routes[1:] else {}
                for member in _descend(fields, route, text_key):
                    number += 1
                    yield replace(record, fields=origin | member, number=number)

    return Records(inner, tag_names=records.tag_names)


def unwrapped(records: Records) -> Records:
    """The labelled records inside these, or else these themselves."""
    sample = (by_row(record.fields) for record in records.peek(_LOOKED_AT))
    routes = next(filter(None, map(_routes, sample)), None)
    return along(records, routes) if routes else records
