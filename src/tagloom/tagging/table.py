"""Tagged documents as a spreadsheet: a row for each document, span or relation."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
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
from tagloom.formats.mapping.detail_cells import COLUMNS, EXACT_RELATIONS, detail_cell
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.tagging.sources import TextInput
from tagloom.tagging.strangeness import OTHER_SCRIPT
from tagloom.text.details import ATTRIBUTE, RELATION, details_of, spelled
from tagloom.text.document import Document, Span
from tagloom.text.store import relation_record, span_record

if TYPE_CHECKING:
    from tagloom.formats.containers.workbook import Sheet
    from tagloom.formats.containers.workbook_cells import Cell

WRITERS = {"csv": write_csv, "xlsx": write_workbook}
PARQUET = "parquet"
_SPAN_COLUMNS = {"label": "", "phrase": "", "start": "int64", "end": "int64"}  # and their types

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
    kinds: Sequence[str],
    has_strange: bool = False,
) -> None:
    """The input's columns, each label's phrases, every span as JSON, and each kind of detail."""
    first = list(islice(documents, 1))  # a table's header is known once reading has begun
    columns, cells_of = _input_columns(source, format)
    if has_strange:
        columns, cells_of = _with_script(columns, cells_of)

    def row(document: Document) -> list[object]:
        spans = document.guesses or ()
        phrases: dict[str, list[str]] = {label: [] for label in labels}
        for span in spans:
            phrases[span.label].append(" ".join(document.text[span.start : span.end].split()))
        details, links = details_of(document), map(relation_record, document.relations or ())
        finder = PhraseFinder(document.text if details else "")
        return [
            *cells_of(document),
            *map("\n".join, phrases.values()),
            json.dumps([span_record(span) for span in spans], ensure_ascii=False),
            *(detail_cell(details, kind, finder) for kind in kinds),
            *([json.dumps([*links], ensure_ascii=False)] if RELATION in kinds else ()),
        ]

    own = [
        *labels,
        "spans",
        *(COLUMNS[kind] for kind in kinds),
        *[EXACT_RELATIONS] * (RELATION in kinds),
    ]
    header = [*columns, *distinct_names(own, taken=columns)]
    WRITERS[format](path, header, map(row, chain(first, documents)))


def _span_cells(document: Document, span: Span) -> list[object]:
    return [span.label, document.text[span.start : span.end], span.start, span.end]


def _attribute_cell(span: Span) -> str:
    return "; ".join(spelled(*each) for each in span.attributes.items())


@dataclass(frozen=True)
class RowKind:
    """What a table has a row for."""

    columns: dict[str, str]  # each with its type in Parquet, unless it is text
    rows: Callable[[Document], Iterable[list[object]]]
    keeps_records: bool = True  # one that has no row of its own then gets a blank one


def span_rows(has_attributes: bool) -> RowKind:
    columns = {**_SPAN_COLUMNS, "score": "float64", GUESSED: ""}
    return RowKind(
        columns | ({COLUMNS[ATTRIBUTE]: ""} if has_attributes else {}),
        lambda document: (
            [*_span_cells(document, s), s.score, "true", *[_attribute_cell(s)] * has_attributes]
            for s in document.guesses or ()
        ),
    )


def _relation_rows(document: Document) -> Iterator[list[object]]:
    for each in (each for each in details_of(document) if each.tail):
        ends = (c for s in each.spans for c in (*_span_cells(document, s), _attribute_cell(s)))
        yield [each.label, *ends, each.score, "true"]


_END_COLUMNS = {**_SPAN_COLUMNS, COLUMNS[ATTRIBUTE]: ""}
RELATION_ROWS = RowKind(
    {RELATION: ""}
    | {f"{end}_{name}": kind for end in ("head", "tail") for name, kind in _END_COLUMNS.items()}
    | {"score": "float64", GUESSED: ""},
    _relation_rows,
    keeps_records=False,
)


def write_rows(
    path: Path,
    format: str,
    documents: Iterator[Document],
    source: TextInput,
    kind: RowKind,
    has_strange: bool = False,
) -> None:
    """The record's number and columns, then one span or relation."""
    first = list(islice(documents, SAMPLED_RECORDS))
    columns, cells_of = _input_columns(source, format)
    if source.reading.table is None and "meta" in columns:
        columns, cells_of = _meta_columns(first)
    if has_strange:
        columns, cells_of = _with_script(columns, cells_of)
    own = distinct_names(["record", *kind.columns], taken=columns)
    blank: list[object] = ["true" if name == GUESSED else "" for name in kind.columns]

    def rows() -> Iterator[list[object]]:
        for number, document in enumerate(chain(first, documents), 1):
            cells = cells_of(document)
            yield from (
                [number, *cells, *row]
                for row in [*kind.rows(document)] or [blank] * kind.keeps_records
            )

    header = [own[0], *columns, *own[1:]]
    if format == PARQUET:
        types = zip(own, ["int64", *kind.columns.values()], strict=True)
        write_parquet(path, distinct_names(header), rows(), {n: each for n, each in types if each})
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
