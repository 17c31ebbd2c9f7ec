"""Finds the text in records that have no spans to point at it, however deep it lies."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from tagloom.formats.clues import has_several_words, is_span_key, is_token_key
from tagloom.formats.containers.key_paths import KeyPath, is_named, paths_in, value_at, without
from tagloom.formats.containers.records import Records
from tagloom.formats.detect.nesting import DEEPEST_ROUTE, along, by_row, collections_in, members_of
from tagloom.formats.mapping.text_choice import (
    SAMPLED_ROWS,
    Candidate,
    Route,
    candidates_in,
    certain,
    question,
)
from tagloom.formats.mapping.word_lists import are_tags, sentences_in
from tagloom.formats.reading import Reading

Rows = Sequence[dict[str, Any]]


def _word_lists(rows: Rows, route: Route, wanted: str | None) -> dict[KeyPath, Candidate]:
    found: dict[KeyPath, Candidate] = {}
    for path, value in (each for fields in rows for each in paths_in(fields)):
        if isinstance(value, list) and (is_token_key(path[-1]) or is_named(path, wanted or "")):
            words = [word for sentence in sentences_in(value) or () for word in sentence]
            if words and not are_tags(words) and not any(map(has_several_words, words[:5])):
                found.setdefault(path, Candidate(path, route)).values.append(" ".join(words))
    return found


def _candidates(rows: Rows, route: Route, by_id: bool, wanted: str | None) -> Iterator[Candidate]:
    """Those of the rows themselves, and then those of the records inside them."""
    words = _word_lists(rows, route, wanted)
    inner = dict.fromkeys(p for row in rows for p in collections_in(row, by_id) if p not in words)
    texts = []
    if () not in inner:
        texts = candidates_in((without(row, [*inner]) for row in rows), route)
        yield from texts
        whole = {"".join(text.values[0].split()) for text in texts if text.values}
        for each in words.values():
            if "".join(each.values[0].split()) not in whole or is_named(each.path, wanted or ""):
                yield each
    for path in inner if len(route) < DEEPEST_ROUTE else ():
        # `entities` beside a text are its spans, but a web API may call its records so.
        if not (
            path
            and is_span_key(path[-1])
            and any(each.is_prose for each in [*texts, *words.values()])
        ):
            members = (member for row in rows for member in members_of(value_at(row, path)))
            yield from _candidates([*islice(members, SAMPLED_ROWS)], (*route, path), False, wanted)


def _named(candidates: Sequence[Candidate], name: str, is_wrapper: bool) -> list[Candidate]:
    """One key, in one collection or in several that lie side by side."""
    found = [each for each in candidates if is_named(each.full_path, name)] or [
        # A bare text in a list, or an XML element with attributes, lies under `text`.
        each
        for each in candidates
        if is_named(each.full_path, f"{name}.text")
    ]
    if not found:
        return []
    # A wrapper may have a `description` of its own, which is not the one that is meant.
    depth = len((max(found, key=lambda each: each.size) if is_wrapper else found[0]).route)
    found = [each for each in found if len(each.route) == depth]
    return [each for each in found if ".".join(each.path) == name] or found


def at_text(records: Records, reading: Reading, name: str | None) -> tuple[Records, str]:
    """The records that hold the text, and its key in them. The user may have given its `name`."""
    sample = list(records.peek(SAMPLED_ROWS))
    is_wrapper = len({record.file for record in sample}) == len(sample)
    rows = [by_row(record.fields) for record in sample]
    candidates = list(_candidates(rows, (), is_wrapper, name))
    place = sample[0].file, 0
    if name:
        if not (chosen := _named(candidates, name, is_wrapper)):
            raise question(*place, candidates, name)
        if len({each.path for each in chosen}) > 1:
            raise question(*place, chosen)
    elif sure := certain(candidates, is_wrapper):
        chosen = [sure]
        reading.took_text(sure.name)
    else:
        raise question(*place, candidates)
    path, routes = chosen[0].path, [each.route for each in chosen]
    return along(records, routes, path[0]) if routes[0] else records, ".".join(path)
