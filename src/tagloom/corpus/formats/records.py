"""JSON objects from JSON Lines, a JSON list, or a folder of JSON files."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from tagloom.corpus.formats.source import (
    BYTE_ORDER_MARK,
    bad_input,
    files_under,
    read_lines,
    read_text,
    shown,
)
from tagloom.corpus.model import Document
from tagloom.errors import TagloomError

MAX_JSON_LINE_CHARACTERS = 100_000_000
MAX_JSON_DEPTH = 100
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
KEPT_ID = "tagloom_id"  # labelling tools renumber `id`, and hand other keys back untouched

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # pandas writes NaN for a gap
_BLANK = re.compile(rf"[\s{BYTE_ORDER_MARK}]*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


@dataclass(frozen=True, slots=True)
class Record:
    fields: dict[str, Any]
    file: str
    line: int
    number: int = 0  # its place among the records, from 1: the id of one that has none

    def error(self, message: str) -> TagloomError:
        if self.number > self.line:  # several records share the line
            message = f"in record {self.number}, {message}"
        return bad_input(self.file, self.line, message)

    def part(self, fields: object, what: str) -> "Record":
        if not isinstance(fields, dict):
            raise self.error(f"{what} must be a JSON object, not {shown(fields)}.")
        return replace(self, fields=fields)

    def items(self, key: str) -> list[Any]:
        """The list under a key; empty where the key is absent or null."""
        value = self.fields.get(key)
        if value is not None and not isinstance(value, list):
            raise self.error(f'"{key}" must be a list, not {shown(value)}.')
        return value or []

    def parts(self, key: str) -> list["Record"]:
        return [self.part(item, f'each of "{key}"') for item in self.items(key)]

    def id(self) -> str | int:
        given = self.fields.get(KEPT_ID, self.fields.get("id"))
        if given is None:
            return self.number
        if isinstance(given, float) and given.is_integer():
            return int(given)
        if isinstance(given, bool) or not isinstance(given, str | int):
            raise self.error(f'"id" must be text or a whole number, not {shown(given)}.')
        return given

    def meta(self, own_keys: Collection[str]) -> dict[str, Any]:
        """What `meta` holds, and every key that is not the format's own."""
        meta = {
            key: value
            for key, value in self.fields.items()
            if key not in own_keys and key not in ("id", KEPT_ID)
        }
        if isinstance(meta.get("meta"), dict | None):
            meta |= meta.pop("meta", None) or {}
        return meta

    def document(self, text_key: str, own_keys: Collection[str]) -> Document:
        """The record as a document that is not labelled yet."""
        if text_key not in self.fields:
            keys = [key for key in self.fields if key != KEPT_ID]
            raise self.error(
                f'there is no "{text_key}" key, only {shown(keys)}. '
                "Name the key that holds the text with --text-key."
            )
        text = self.fields[text_key]
        if not isinstance(text, str):
            raise self.error(f'"{text_key}" must be text, not {shown(text)}.')
        meta = self.meta({text_key, *own_keys})
        return Document(self.id(), text, meta=meta, file=self.file, line=self.line)


def tool_fields(document: Document, own_keys: Collection[str]) -> dict[str, Any]:
    """Text, id and metadata for a labelling tool; keys that it uses itself go under `meta`."""
    taken = {"id", "text", "meta", KEPT_ID, *own_keys}
    fields: dict[str, Any] = {"text": document.text, KEPT_ID: document.id}
    fields |= {key: value for key, value in document.meta.items() if key not in taken}
    if nested := {key: value for key, value in document.meta.items() if key in taken}:
        fields["meta"] = nested
    return fields


def json_line(fields: Mapping[str, Any]) -> str:
    # These three end a line for many readers, although JSON allows them in a string.
    line = json.dumps(fields, ensure_ascii=False)
    for line_break in "\x85\u2028\u2029":
        line = line.replace(line_break, f"\\u{ord(line_break):04x}")
    return line + "\n"


def _nests_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        children = chain.from_iterable(
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        if not (level := [child for child in children if type(child) in (dict, list)]):
            return False
    return True


def _object_at(text: str, start: int, path: Path, line: int) -> tuple[dict[str, Any], int]:
    """The object that starts at `start`, on `line`, and where it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        brackets = text.count("{", start, end) + text.count("[", start, end)
        if brackets > MAX_JSON_DEPTH and _nests_too_deep(value):
            raise RecursionError
        if _SURROGATE_ESCAPE.search(text, start, end):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        line += text.count("\n", start, error.pos)
        message = f"this is not valid JSON ({error.msg}: column {error.colno}). Correct it."
    except RecursionError:
        message = f"the JSON nests deeper than the limit of {MAX_JSON_DEPTH} levels. Flatten it."
    except UnicodeEncodeError as error:
        half = shown(error.object[error.start])
        message = f"{half} is half of a character, as of an emoji cut in two. Remove it."
    except ValueError:
        message = "a number has thousands of digits. Put it in quotes."
    else:
        if isinstance(value, dict):
            return value, end
        message = f"each record must be a JSON object, in braces, not {shown(value)}."
    raise bad_input(path, line, message)


def _after_blanks(text: str, position: int) -> int:
    blanks = _BLANK.match(text, position)
    return blanks.end() if blanks else position


def _objects_in(text: str, path: Path, line: int) -> Iterator[tuple[int, dict[str, Any]]]:
    """Objects one after another, bare or in lists. One is parsed at a time, to save memory."""
    counted, in_list = 0, False
    position = _after_blanks(text, 0)
    while position < len(text):
        if text[position] in (",]" if in_list else "["):
            in_list = text[position] != "]"
            position += 1
        else:
            line += text.count("\n", counted, position)
            counted = position
            fields, position = _object_at(text, position, path, line)
            yield line, fields
        position = _after_blanks(text, position)
    if in_list:
        raise bad_input(path, line, "the JSON list never closes. Export the file again.")


def _objects_of(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    head = read_text(path, encoding, 4096)
    head = head[_after_blanks(head, 0) :]
    first_line, line_end, _ = head.partition("\n")
    if head.startswith("[") or (line_end and first_line.rstrip().endswith(("{", "[", ","))):
        yield from _objects_in(read_text(path, encoding), path, 1)
    else:
        for number, line in read_lines(path, encoding, MAX_JSON_LINE_CHARACTERS):
            yield from _objects_in(line, path, number)


def read_records(path: Path, encoding: str) -> Iterator[Record]:
    number = 0
    for file in files_under(path, *JSON_SUFFIXES) if path.is_dir() else [path]:
        name = str(file)
        for line, fields in _objects_of(file, encoding):
            number += 1
            yield Record(fields, name, line, number)
