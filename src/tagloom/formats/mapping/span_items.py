"""Finds what looks like a list of spans in a JSON record, and flattens each span to one level."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tagloom.formats.clues import is_span_key, role_of, whole_number
from tagloom.formats.containers.json_file import decoded
from tagloom.formats.containers.key_paths import DEEPEST, KeyPath

Item = dict[str, Any]  # a list's places are named "1", "2", ...; a nested key is "outer.inner"

# Names for what an item has from its surroundings: the keys above it, which are its label or its
# phrase; the inner list that it is in; that it has several fragments; and its row's line.
KEY_LABEL, KEY_PHRASE, GROUP, BROKEN, LINE = "<label>", "<text>", "<group>", "<broken>", "<line>"

_NO_SPAN_KEY = re.compile(
    r"(?i)relation|(^|_)(rels?|links?|coref|clusters|events|deps?|comments|triples?)($|_)"
    r"|^(tokens?|words|sents|sentences|paragraphs|sections|passages|bboxe?s?|offset_mapping)$"
)
_FRAGMENTS = ("offsets", "locations", "fragments", "span", "spans", "index")


def _are(values: Sequence[Any], *kinds: type) -> bool:
    return bool(values) and all(type(value) in kinds for value in values)


def _flat(span: Any, prefix: str = "") -> list[Item]:
    """Several items where the span lists several places, as an entity does its mentions."""
    if not isinstance(span, dict | list):
        return [{KEY_PHRASE: span}]
    fields = span.items() if isinstance(span, dict) else enumerate(span, 1)
    item: Item = {}
    places: list[Item] = []
    for key, value in fields:
        name, parts = f"{prefix}{key}", []
        if isinstance(value, dict):
            parts = _flat(value, f"{name}.")
        elif not isinstance(value, list):
            item[name] = value
        elif _are(value, int, float) or _are(value, str):
            item[name] = value[0] if len(value) == 1 and type(value[0]) is str else tuple(value)
        elif _are(value, list) and all(_are(each, int) for each in value):
            parts = [{name: tuple(each)} for each in value]
        elif _are(value, dict):
            parts = [part for each in value for part in _flat(each, f"{name}.")]
        if len(parts) == 1 or (parts and key in _FRAGMENTS):
            item |= parts[0] | ({BROKEN: True} if parts[1:] else {})
        elif not places and any(map(_has_place, parts)):
            places = parts
    return [item | place for place in places] or [item]


def _by_label(value: Mapping[str, Any]) -> Iterator[Item]:
    """{"Part": [[4, 13]]}, {"Part": ["feed pump"]} or {"Part": {"feed pump": [[4, 13]]}}."""
    for label, spans in value.items():
        groups = spans.items() if isinstance(spans, dict) else [(None, spans)]
        for phrase, group in groups:
            for span in group if isinstance(group, list) else [group] * bool(group):
                for item in _flat(span):
                    yield item | {KEY_LABEL: label} | ({KEY_PHRASE: phrase} if phrase else {})


def _is_by_column(value: Mapping[str, Any]) -> bool:
    """{"start": [4], "end": [13], "label": ["Part"]}, as Parquet stores a list of objects."""
    columns = list(value.values())
    is_even = _are(columns, list) and len(set(map(len, columns))) == 1
    return is_even and {"start", "range"} & set(map(role_of, value)) != set()


def items_of(value: object) -> list[Item]:
    value = decoded(value) if isinstance(value, str) else value
    if isinstance(value, dict):
        if _is_by_column(value):
            rows = zip(*value.values(), strict=True)
            return [item for row in rows for item in _flat(dict(zip(value, row, strict=True)))]
        return _flat(value) if "start" in map(role_of, value) else list(_by_label(value))
    if not isinstance(value, list):
        return [{KEY_PHRASE: line} for line in str(value).splitlines() if line.strip()]
    if _are(value, list) and all(not each or _are(each, list, dict) for each in value):
        groups = enumerate(value)  # a list for each sentence, or for each entity
        return [i | {GROUP: at} for at, group in groups for span in group for i in _flat(span)]
    return [item for span in value for item in _flat(span)]


def is_range(value: object) -> bool:
    return isinstance(value, tuple) and whole_number(value[0]) is not None


def _has_place(item: Item) -> bool:
    numbers = [name for name, value in item.items() if whole_number(value) is not None]
    numbers = [
        name
        for name in numbers
        if role_of(name) not in ("id", "score") and name not in (GROUP, LINE)
    ]
    return len(numbers) > 1 or any(map(is_range, item.values()))


def is_plain_span(item: Item) -> bool:
    """Whether its names, or its shape, leave little doubt that it is a span."""
    if not _has_place(item):
        return False
    if "1" in item:
        return len(item) <= 6 and any(isinstance(value, str) for value in item.values())
    roles = set(map(role_of, item))
    has_label = "label" in roles or "entity" in item
    return has_label and ({"start", "end"} <= roles or "range" in roles or "length" in roles)


def _may_be_span(item: Item, key: str) -> bool:
    strings = sum(
        isinstance(value, str | tuple) and whole_number(value) is None for value in item.values()
    )
    return strings > 0 if _has_place(item) else strings > 1 and is_span_key(key)


def span_lists(fields: Mapping[str, Any], above: KeyPath = ()) -> dict[KeyPath, list[Item]]:
    """What may be spans, by the keys that lead to it."""
    found: dict[KeyPath, list[Item]] = {}
    for key, value in fields.items():
        if not value or not isinstance(value, list | dict) or _NO_SPAN_KEY.search(key):
            continue
        path = (*above, key)
        if isinstance(value, dict) and not _is_by_column(value):
            inner = span_lists(value, path) if len(path) < DEEPEST else {}
            is_own_list = any(is_span_key(each[-1]) for each in inner) or any(
                "label" in map(role_of, i[0]) or is_plain_span(i[0]) for i in inner.values()
            )
            if is_own_list or not (is_span_key(key) or role_of(key) == "label"):
                found |= inner
                continue
        elif isinstance(value, list) and not isinstance(value[0], list | dict):
            continue
        items = items_of(value)
        if items and _may_be_span(items[0], key):
            found[path] = items
    return found
