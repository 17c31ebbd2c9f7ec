"""Records: the objects of JSON Lines or a JSON list, and the rows of Parquet or a table."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tagloom.core.errors import InputError
from tagloom.core.translation import tr
from tagloom.formats.clues import are_model_scores
from tagloom.formats.containers.files import bad_input, name_of, shown
from tagloom.formats.containers.json_file import json_values
from tagloom.text.document import Document
from tagloom.text.tags import TAG

TagNames = Mapping[str, Sequence[str]]  # for each key, what its whole numbers stand for

SAMPLED_RECORDS = 1000
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonlines", ".manifest")
RELATIONS = "relations"
KEPT_ID = "tagloom_id"  # labelling tools renumber `id`, and hand other keys back untouched
GUESSED = "tagloom_guessed"  # marks a record whose spans are a model's
# Marks a record that was checked for relations, in a tool that cannot tell that from having none.
LINKED = "tagloom_has_relations"


@dataclass(frozen=True, slots=True)
class Record:
    fields: dict[str, Any]
    file: str
    line: int
    number: int = 0  # its place among the records, from 1: the id of one that has none

    def error(self, message: str, /, **values: object) -> InputError:
        if self.number > self.line:  # several records share the line
            message = tr("in record {number}, {message}", number=self.number, message=message)
        return bad_input(self.file, self.line, message, **values)

    @property
    def place(self) -> tuple[str, int]:
        return self.file, self.line

    def part(self, fields: object, what: str) -> "Record":
        if not isinstance(fields, dict):
            raise self.error(
                tr("{what} must be a JSON object, not {fields}.", what=what, fields=shown(fields))
            )
        return Record(fields, self.file, self.line, self.number)

    @property
    def guess_mark(self) -> object:
        """None where the record does not say whose its spans are."""
        meta = self.fields.get("meta")
        return (meta if isinstance(meta, dict) and GUESSED in meta else self.fields).get(GUESSED)

    @property
    def is_guessed(self) -> bool:
        return str(self.guess_mark).lower() == "true"

    @property
    def is_marked_as_linked(self) -> bool:
        meta = self.fields.get("meta")
        return LINKED in self.fields or (isinstance(meta, dict) and LINKED in meta)

    @property
    def relations(self) -> list[Any] | None:
        """They may be listed by sentence. None where the record has no such list."""
        listed = self.fields.get(RELATIONS)
        if not isinstance(listed, list):
            return None
        is_grouped = all(
            type(e) is list and all(type(r) in (list, dict) for r in e) for e in listed
        )
        return list(chain.from_iterable(listed)) if is_grouped else listed

    def items(self, key: str) -> list[Any]:
        """The list under a key; empty where the key is absent or null."""
        value = self.fields.get(key)
        if value is not None and not isinstance(value, list):
            raise self.error(
                tr('"{key}" must be a list, not {value}.', key=key, value=shown(value))
            )
        return value or []

    def parts(self, key: str) -> list["Record"]:
        items = self.items(key)
        # Looking up the wording for every span would take a fifth of the time to read a file.
        what = "" if all(type(each) is dict for each in items) else tr('each of "{key}"', key=key)
        return [self.part(item, what) for item in items]

    def id(self) -> str | int:
        given = self.fields.get(KEPT_ID, self.fields.get("id"))
        if given is None:
            return self.number
        if isinstance(given, float) and given.is_integer():
            return int(given)
        if isinstance(given, bool) or not isinstance(given, str | int):
            raise self.error(
                tr('"id" must be text or a whole number, not {given}.', given=shown(given))
            )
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
        meta.pop(GUESSED, None)
        return meta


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


def as_fields(value: Any) -> dict[str, Any]:
    """A list such as spaCy's [text, {"entities": ...}], with a name for each place."""
    if isinstance(value, dict):
        return value
    if not value or not (isinstance(value[0], str) or _holds_words_first(value)):
        return {"tokens": value}
    fields = {"text" if isinstance(value[0], str) else "tokens": value[0]}
    for place, item in enumerate(value[1:], 2):
        fields |= item if isinstance(item, dict) else {str(place): item}
    return fields


def _holds_words_first(value: list[Any]) -> bool:
    """[words, tags] or [words, spans], as against a sentence of two [word, tag] pairs."""
    words = value[0]
    if len(value) != 2 or not isinstance(words, list):
        return False
    is_text = all(isinstance(word, str) for word in words)
    return is_text and not (words[1:] and TAG.fullmatch(words[-1]))


def json_records(files: Sequence[Path], encoding: str) -> Iterator[Record]:
    number = 0
    for file in files:
        name = name_of(file)
        for line, value in json_values(file, encoding):
            number += 1
            yield Record(as_fields(value), name, line, number)


def _score_of(span: object) -> object:
    match span:
        case {"score": score} | {"confidence": score} | [_, _, _, float(score)]:
            return score
    return None


class Records:
    """Records that can be looked into, and then read through without parsing any twice."""

    def __init__(
        self,
        start: Callable[[], Iterator[Record]],
        files: int = 1,
        tag_names: TagNames | None = None,
    ) -> None:
        self.files = files
        self.tag_names = tag_names or {}
        self._start = start
        self._seen: list[Record] = []
        self._rest = start()

    def peek(self, limit: int = SAMPLED_RECORDS) -> Iterator[Record]:
        for index in range(limit):
            if index == len(self._seen):
                self._seen += islice(self._rest, 1)
                if index == len(self._seen):
                    return
            yield self._seen[index]

    def are_scored(self, *span_keys: str) -> bool:
        """Whether every span has a score, as a model's do, and no mark says whose they are."""
        if any(each.guess_mark is not None or "read_from" in each.fields for each in self.peek()):
            return False
        lists = (record.fields.get(key) for record in self.peek() for key in span_keys)
        spans = [span for each in lists if isinstance(each, list) for span in each]
        return are_model_scores([_score_of(span) for span in spans])

    def search(self) -> Iterator[Record]:
        """Every record, for a look that usually ends early."""
        yield from self.peek()
        if len(self._seen) >= SAMPLED_RECORDS:
            yield from islice(self._start(), SAMPLED_RECORDS, None)

    def __iter__(self) -> Iterator[Record]:
        records = chain(self._seen, self._rest)
        self._seen, self._rest = [], self._start()
        return records
