"""CSV files and workbooks that open correctly, and in which text never runs as a formula."""

import csv
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from tagloom.core.errors import TagloomError, room_for
from tagloom.core.files import atomic_path, atomic_text, put_in_place
from tagloom.core.scratch import scratch_in
from tagloom.core.translation import tr
from tagloom.core.widths import width_of

MAX_SHEET_ROWS = 1_048_576
_NOT_IN_A_TITLE = re.compile(r"[\\/*?:\[\]'\x00-\x1f]")
_MAX_CELL_CHARACTERS = 32_767
_EXCEL_DIGITS = 15
# A workbook spells what XML cannot hold as _x000B_, so text that looks like that is spelt too.
_NOT_XML = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_SPELT_OUT = re.compile(f"{_NOT_XML}|_(?=x[0-9A-Fa-f]{{4}}(?:_|{_NOT_XML}))")
_FORMULA_MARKS = tuple("=+-@＝＋－＠")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+|%)?|-")

Sheets = Iterable[tuple[str, Sequence[str], Iterable[Sequence[object]]]]  # title, header and rows


def safe_cell(value: object) -> object:
    """The value, behind an apostrophe if it is text that a spreadsheet would evaluate."""
    if isinstance(value, str) and (
        value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(_FORMULA_MARKS)
    ):
        return value if _NEGATIVE_NUMBER.fullmatch(value) else f"'{value}"
    return value


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    # Excel reads UTF-8 only behind a byte-order mark. Text is always quoted, so that a
    # semicolon in it cannot start a new cell where that is the list separator.
    with atomic_text(path, encoding="utf-8-sig") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        is_plain = not any(mark in name for name in header for mark in ";\t")
        (csv.writer(stream) if is_plain else writer).writerow(map(safe_cell, header))
        writer.writerows(map(safe_cell, row) for row in rows)


@dataclass(frozen=True, slots=True)
class Formatted:
    """A number or date, with the format that its workbook showed it in."""

    value: object
    number_format: str


def text_cell(sheet: Any, value: object, row: int) -> object:
    """What to append for a value, so that text stays text. `row` is for the error message."""
    from openpyxl.cell import WriteOnlyCell

    number = value.value if isinstance(value, Formatted) else value
    if isinstance(number, int) and abs(number) >= 10**_EXCEL_DIGITS:
        value = str(number)  # A long id would else be rounded.
    if isinstance(value, Formatted):
        cell = WriteOnlyCell(sheet, value.value)  # type: ignore[arg-type]
        cell.number_format = value.number_format
        return cell
    if not isinstance(value, str) or not value:
        return None if value == "" else value
    text = _SPELT_OUT.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(text) > _MAX_CELL_CHARACTERS:
        raise TagloomError(
            tr(
                "Row {row:,} has a cell of {count:,} characters, and Excel holds at most "
                "{limit:,}. Write to a .csv or .jsonl file instead.",
                row=row,
                count=len(text),
                limit=_MAX_CELL_CHARACTERS,
            )
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # never a formula
    return cell


def set_cell(sheet: Any, row: int, column: int, value: object) -> None:
    """As `text_cell`, for a workbook that was opened to be changed. Both count from 1."""
    made, cell = text_cell(sheet, value, row), sheet.cell(row, column)
    cell.value = getattr(made, "value", made)
    if isinstance(value, str):
        # With the format for text, Excel does not take what is typed there for a date.
        cell.data_type, cell.number_format = "s", "@"


@contextmanager
def new_workbook(path: Path) -> Iterator[Any]:
    """Yield a write-only openpyxl workbook, which replaces `path` if the block ends well."""
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook(write_only=True)
    with room_for(path), scratch_in(path.parent) as scratch:
        # openpyxl keeps each sheet's rows in a temporary file until the workbook is saved.
        usual, tempfile.tempdir = tempfile.tempdir, str(scratch)
        try:
            yield book
            with ZipFile(scratch / "book", "w", ZIP_DEFLATED) as archive:
                ExcelWriter(book, archive).write_data()
            put_in_place(scratch / "book", path)
        finally:
            tempfile.tempdir = usual
            for sheet in book.worksheets:
                _abandon(sheet)


def _abandon(sheet: Any) -> None:
    """Close an unsaved sheet's streams, which would else print tracebacks when collected."""
    for stream in (sheet._rows, sheet._writer):
        with suppress(Exception):
            stream.close()


def write_workbook(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with new_workbook(path) as book:
        _fill(book.create_sheet(), header, rows)


def write_sheets(path: Path, sheets: Sheets) -> None:
    """A workbook to read: columns fit their first rows, and headers stay in view, with filters."""
    from openpyxl.utils import get_column_letter

    with new_workbook(path) as book:
        for title, header, rows in sheets:
            sheet, rest = book.create_sheet(_NOT_IN_A_TITLE.sub("_", title)[:28]), iter(rows)
            first = list(islice(rest, 100))
            for number, cells in enumerate(zip(header, *first, strict=False), 1):
                texts = ("0,000,000" if isinstance(c, Formatted) else str(c) for c in cells)
                width = min(100, 5 + max(map(width_of, texts)))
                sheet.column_dimensions[get_column_letter(number)].width = width
            sheet.freeze_panes = "A2"
            last = _fill(sheet, header, chain(first, rest))
            sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{last}"


def _fill(sheet: Any, header: Sequence[str], rows: Iterable[Iterable[object]]) -> int:
    """Returns the last row's number."""
    for number, row in enumerate(chain([header], rows), 1):
        if number > MAX_SHEET_ROWS:
            raise TagloomError(
                tr(
                    "Excel holds at most {limit:,} rows. Write to a .csv file instead.",
                    limit=MAX_SHEET_ROWS,
                )
            )
        sheet.append([text_cell(sheet, value, number) for value in row])
    return number


def write_parquet(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], types: Mapping[str, str]
) -> None:
    """A column that `types` does not name is text."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def column(name: str, cells: Iterable[object]) -> Any:
        if name in types:
            return pa.array([None if cell == "" else cell for cell in cells], types[name])
        return pa.array([str(cell).encode("utf-8", "replace") for cell in cells], "string")

    schema, rest = pa.schema([(name, types.get(name, "string")) for name in header]), iter(rows)
    with atomic_path(path) as draft, pq.ParquetWriter(draft, schema) as writer:
        while batch := list(islice(rest, 50_000)):
            writer.write_table(
                pa.table(list(map(column, header, zip(*batch, strict=True))), schema=schema)
            )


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
