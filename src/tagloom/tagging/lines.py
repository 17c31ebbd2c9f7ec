"""Plain text as tagging reads it: lines of any length, whole files, and a column of a CSV."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO

from tagloom.corpus.model import Document
from tagloom.errors import TagloomError

# Decoders work on blocks. Marking bad bytes, with a character that no decoded text holds,
# lets the error name their line.
_UNDECODABLE = "\udcff"
_MARK_BAD_BYTES = "tagloom-mark"
codecs.register_error(_MARK_BAD_BYTES, lambda error: (_UNDECODABLE, getattr(error, "end", 0)))

_BYTE_ORDER_MARK = "\ufeff"
_SEPARATORS = ",;\t"  # spreadsheets choose by their locale
_LONGEST_CELL = 2**31 - 1


def decoded_lines(stream: BinaryIO, name: str, encoding: str, newline: str = "\n") -> Iterator[str]:
    """Each line with its end, without a byte-order mark."""
    try:
        text = io.TextIOWrapper(stream, encoding, _MARK_BAD_BYTES, newline)
    except LookupError:
        raise TagloomError(
            f"--encoding {encoding} is not a text encoding. Try utf-8, utf-16, cp932 or cp1252."
        ) from None
    number = 0
    try:
        for number, line in enumerate(text, 1):
            if _UNDECODABLE in line:
                raise _not_decodable(name, number, encoding)
            if line := line.removeprefix(_BYTE_ORDER_MARK) if number == 1 else line:
                yield line
    except UnicodeError:  # UTF-16 without its byte-order mark
        raise _not_decodable(name, number + 1, encoding) from None


def _not_decodable(name: str, line: int, encoding: str) -> TagloomError:
    return TagloomError(
        f"{name}, line {line}: the bytes are not {encoding} text. "
        "Name the encoding with --encoding: cp932, cp1252 or utf-16, for example."
    )


def line_documents(lines: Iterable[str], name: str, id_prefix: str = "") -> Iterator[Document]:
    """A document for each line, empty ones too. Its id is the line's number."""
    for number, line in enumerate(lines, 1):
        text = line[:-1].removesuffix("\r") if line.endswith("\n") else line
        yield Document(
            f"{id_prefix}{number}" if id_prefix else number, text, file=name, line=number
        )


class CsvTable:
    """A CSV file with a header row, and the column to tag."""

    def __init__(self, lines: Iterator[str], name: str, column: str | None) -> None:
        csv.field_size_limit(_LONGEST_CELL)
        self.name = name
        first = next(lines, "")
        separator = _declared_separator(first)
        self._lines_skipped = 0 if separator is None else 1
        if separator is None:
            separator, lines = _separator(first, column), chain([first], lines)
        self._reader = csv.reader(lines, delimiter=separator, strict=True)
        self.header = self._next_row()[1] or []
        if not self.header:
            raise TagloomError(f"{name}, line 1: the first row must name the columns.")
        self.text_index = _column_index(self.header, column, name)
        self.keys = distinct_names(self.header)

    def _next_row(self) -> tuple[int, list[str] | None]:
        line = self._reader.line_num + self._lines_skipped + 1
        try:
            return line, next(self._reader, None)
        except csv.Error as error:
            raise TagloomError(
                f"{self.name}, line {line}: this row is not valid CSV ({error}). "
                "Look for a quotation mark that is not closed, or not doubled inside a cell."
            ) from None

    def documents(self) -> Iterator[Document]:
        """A document for each row, numbered from 1, with the other columns as its metadata."""
        width, number = len(self.header), 0
        while True:
            line, row = self._next_row()
            if row is None:
                return
            if any(row[width:]):
                raise TagloomError(
                    f"{self.name}, line {line}: the row has {len(row)} cells and the header has "
                    f"{width}. Name every column, and quote a cell that holds the separator."
                )
            number += 1
            meta = dict(zip(self.keys, chain(row, [""] * width), strict=False))
            text = meta.pop(self.keys[self.text_index])
            yield Document(number, text, meta=meta, file=self.name, line=line)


def distinct_names(names: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with a number after any that is repeated or taken."""
    used, distinct = set(taken), []
    reserved = used | set(names)
    for name in names:
        candidate, number = name, 1
        while candidate in used or (number > 1 and candidate in reserved):
            number += 1
            candidate = f"{name} ({number})"
        used.add(candidate)
        distinct.append(candidate)
    return distinct


def _declared_separator(first_line: str) -> str | None:
    """Excel's `sep=;` line."""
    line = first_line.rstrip("\r\n")
    return line[4] if len(line) == 5 and line.startswith("sep=") else None


def _separator(first_line: str, column: str | None) -> str:
    """The separator that shows the wanted column in the header, or else the most columns."""

    def fit(separator: str) -> tuple[bool, int]:
        header = next(csv.reader([first_line], delimiter=separator), [])
        return _folded(column or "text") in map(_folded, header), len(header)

    return max(_SEPARATORS, key=fit)


def _folded(name: str) -> str:
    return name.strip().casefold()


def _column_index(header: Sequence[str], column: str | None, name: str) -> int:
    if column is None and len(header) == 1:
        return 0
    wanted = "text" if column is None else column
    found = [index for index, each in enumerate(header) if each == wanted] or [
        index for index, each in enumerate(header) if _folded(each) == _folded(wanted)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise TagloomError(
            f"{name}: {len(found)} columns are named {wanted!r}. Give its number with --column."
        )
    if wanted.isdecimal() and 1 <= int(wanted) <= len(header):
        return int(wanted) - 1
    raise TagloomError(
        f"{name} has no column {wanted!r}. "
        f"Choose one with --column: {', '.join(map(repr, header[:50]))}."
    )
