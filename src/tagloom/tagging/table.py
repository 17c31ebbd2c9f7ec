"""Tagged documents as a spreadsheet: a row for each, and a column for each label."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tagloom.corpus.formats.workbook import Sheet, as_text
from tagloom.corpus.model import Document
from tagloom.corpus.store import span_record
from tagloom.spreadsheet import Formatted, distinct_names, write_csv, write_workbook
from tagloom.tagging.sources import Source

WRITERS = {"csv": write_csv, "xlsx": write_workbook}

Cells = Callable[[Document], list[object]]


def _typed(cell: Any) -> object:
    if cell.value is None or isinstance(cell.value, str):
        return as_text(cell.value)
    is_plain = cell.number_format == "General"
    return cell.value if is_plain else Formatted(cell.value, cell.number_format)


def _workbook_cells(sheet: Sheet, width: int) -> Cells:
    """Metadata is text, so numbers and dates are taken from the workbook again, in step."""
    rows = sheet.cells()

    def cells(document: Document) -> list[object]:
        row = next(row for number, row in rows if number == document.line)
        return [*map(_typed, row[:width]), *[""] * (width - len(row))]

    return cells


def _input_columns(source: Source, format: str) -> tuple[list[str], Cells]:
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


def write_table(
    path: Path, format: str, documents: Iterator[Document], source: Source, labels: Sequence[str]
) -> None:
    """The input's columns, then each label's phrases, one a line, then every span as JSON."""
    first = list(islice(documents, 1))  # a table's header is known once reading has begun
    columns, cells_of = _input_columns(source, format)

    def row(document: Document) -> list[object]:
        spans = document.guesses or ()
        phrases: dict[str, list[str]] = {label: [] for label in labels}
        for span in spans:
            phrases[span.label].append(document.text[span.start : span.end])
        return [
            *cells_of(document),
            *map("\n".join, phrases.values()),
            json.dumps([span_record(span) for span in spans], ensure_ascii=False),
        ]

    header = [*columns, *distinct_names([*labels, "spans"], taken=columns)]
    WRITERS[format](path, header, map(row, chain(first, documents)))
