"""Values inside nested JSON objects, by the keys that lead to them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

KeyPath = tuple[str, ...]

DEEPEST = 5


def value_at(fields: Mapping[str, Any], path: KeyPath) -> Any:
    value: Any = fields
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def paths_in(fields: Mapping[str, Any], above: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Every value with the keys that lead to it, the shallowest of a branch first."""
    for key, value in fields.items():
        yield (*above, key), value
    for key, value in fields.items():
        if isinstance(value, dict) and len(above) < DEEPEST:
            yield from paths_in(value, (*above, key))


def is_named(path: KeyPath, name: str) -> bool:
    """A key may be named alone, or after those above it: `spans` or `data.spans`."""
    return f".{'.'.join(path)}".casefold().endswith(f".{name}".casefold())


def without(fields: dict[str, Any], paths: Sequence[KeyPath]) -> dict[str, Any]:
    kept = {}
    for key, value in fields.items():
        below = [path[1:] for path in paths if path[0] == key]
        if below and () not in below and isinstance(value, dict):
            value = without(value, below)
        if not below or (() not in below and value):
            kept[key] = value
    return kept


def flattened(fields: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """A key inside an object is named after those above it, as in `area.name`."""
    for key, value in fields.items():
        if isinstance(value, dict) and above.count(".") < DEEPEST:
            yield from flattened(value, f"{above}{key}.")
        else:
            yield f"{above}{key}", value
