"""Tagged documents as a spreadsheet: a row for each document, or for each span."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from tagloom.core.spreadsheet import (
    Formatted,
    distinct_names,
    write_csv,
    write_parquet,
    write_workbook,
)
from tagloom.formats.containers.records import GUESSED, SAMPLED_RECORDS
from tagloom.tagging.sources import TextInput
from tagloom.tagging.strangeness import OTHER_SCRIPT
from tagloom.text.document import Document
from tagloom.text.store import span_record

if TYPE_CHECKING:
    from tagloom.formats.containers.workbook import Sheet
    from tagloom.formats.containers.workbook_cells import Cell

WRITERS = {"csv": write_csv, "xlsx": write_workbook}
PARQUET = "parquet"
_SPAN_TYPES = {"start": "int64", "end": "int64", "score": "float64"}

Cells = Callable[[Document], list[object]]


def _typed(cell: "Cell") -> object:
    value = "" if cell.value is None else cell.value
    is_plain = isinstance(value, str) or cell.number_format == "General"
    return value if is_plain else Formatted(value, cell.number_format)


def _workbook_cells(sheet: "Sheet", width: int) -> Cells:
    """Metadata is text, so numbers and dates are taken from the workbook again, in step."""
    rows = sheet.cells()

    def cells(document: Document) -> list[object]:
        row = next(row for number, row in rows if number == document.line)
        return [*map(_typed, row[:width]), *[""] * (width - len(row))]

    return cells


def _input_columns(source: TextInput, format: str) -> tuple[list[str], Cells]:
    table = source.reading.table
    if table and table.sheet and format == "xlsx":
        return table.header, _workbook_cells(table.sheet, len(table.header))
    if table:
        keys = table.keys
        return table.header, lambda each: [each.meta.get(key, each.text) for key in keys]
    if source.reading.remarks.format in ("lines", "files"):
        return ["id", "text"], lambda each: [each.id, each.text]
    return ["id", "text", "meta"], lambda each: [
        each.id,
        each.text,
        json.dumps(each.meta, ensure_ascii=False) if each.meta else "",
    ]


def _with_script(columns: list[str], cells: Cells) -> tuple[list[str], Cells]:
    if OTHER_SCRIPT in columns:
        return columns, cells
    return [*columns, OTHER_SCRIPT], lambda each: [*cells(each), each.meta.get(OTHER_SCRIPT, "")]


def write_table(
    path: Path,
    format: str,
    documents: Iterator[Document],
    source: TextInput,
    labels: Sequence[str],
    has_strange: bool = False,
) -> None:
    """The input's columns, then each label's phrases, one a line, then every span as JSON."""
    first = list(islice(documents, 1))  # a table's header is known once reading has begun
    columns, cells_of = _input_columns(source, format)
    if has_strange:
        columns, cells_of = _with_script(columns, cells_of)

    def row(document: Document) -> list[object]:
        spans = document.guesses or ()
        phrases: dict[str, list[str]] = {label: [] for label in labels}
        for span in spans:
            phrases[span.label].append(" ".join(document.text[span.start : span.end].split()))
        return [
            *cells_of(document),
            *map("\n".join, phrases.values()),
            json.dumps([span_record(span) for span in spans], ensure_ascii=False),
        ]

    header = [*columns, *distinct_names([*labels, "spans"], taken=columns)]
    WRITERS[format](path, header, map(row, chain(first, documents)))


def write_span_rows(
    path: Path,
    format: str,
    documents: Iterator[Document],
    source: TextInput,
    has_strange: bool = False,
) -> None:
    """The record's number and columns, then one span. A record with none has a row too."""
    first = list(islice(documents, SAMPLED_RECORDS))
    columns, cells_of = _input_columns(source, format)
    if source.reading.table is None and "meta" in columns:
        columns, cells_of = _meta_columns(first)
    if has_strange:
        columns, cells_of = _with_script(columns, cells_of)
    own = distinct_names(["record", "label", "phrase", *_SPAN_TYPES, GUESSED], taken=columns)

    def rows() -> Iterator[list[object]]:
        for number, document in enumerate(chain(first, documents), 1):
            cells, text = cells_of(document), document.text
            spans = [
                [s.label, text[s.start : s.end], s.start, s.end, s.score]
                for s in document.guesses or ()
            ]
            yield from ([number, *cells, *span, "true"] for span in spans or [[""] * 5])

    header = [own[0], *columns, *own[1:]]
    if format == PARQUET:
        types = {own[0]: "int64", **dict(zip(own[3:], _SPAN_TYPES.values(), strict=False))}
        write_parquet(path, distinct_names(header), rows(), types)
    else:
        WRITERS[format](path, header, rows())


def _meta_columns(first: Sequence[Document]) -> tuple[list[str], Cells]:
    """A column for each key that the first records have. Later keys go under `meta`, as JSON."""
    keys = list(dict.fromkeys(key for document in first for key in document.meta))
    has_rest = len(first) == SAMPLED_RECORDS

    def cell(value: object) -> object:
        is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
        return value if is_plain else "" if value is None else json.dumps(value, ensure_ascii=False)

    def cells(document: Document) -> list[object]:
        rest = {key: value for key, value in document.meta.items() if key not in keys}
        given = [*map(document.meta.get, keys), *[rest or None] * has_rest]
        return [document.id, document.text, *map(cell, given)]

    return distinct_names(["id", "text", *keys, *["meta"] * has_rest]), cells
