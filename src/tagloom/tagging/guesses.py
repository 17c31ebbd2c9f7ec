"""A chunk's guesses as one line of JSON, in which workers send them and journals keep them."""

import json
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any, Self

from tagloom.text.document import Guesses, Relation, Span


class ChunkGuesses:
    """The guesses for each document of a chunk.

    A worker makes the line, so that the main process, which all workers wait for, need not.
    """

    def __init__(self, by_document: Sequence[Guesses], line: bytes | None = None) -> None:
        self.by_document, self._line = by_document, line

    @classmethod
    def from_line(cls, line: bytes) -> Self:
        return cls(list(map(_from_json, json.loads(line))), line)

    def line(self) -> bytes:
        if self._line is None:
            plain = list(map(_as_json, self.by_document))
            self._line = json.dumps(plain, separators=(",", ":"), default=dict).encode() + b"\n"
        return self._line

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_line, (self.line(),)


def _as_json(found: Guesses) -> object:
    spans = list(map(Span.row, found.spans))
    if found.relations is None:
        return spans
    return {"spans": spans, "relations": list(map(astuple, found.relations))}


def _from_json(stored: Any) -> Guesses:
    if isinstance(stored, list):
        return Guesses([Span(*row) for row in stored])
    relations = tuple(Relation(*row) for row in stored["relations"])
    return Guesses([Span(*row) for row in stored["spans"]], relations)
