"""CSV files and workbooks that open correctly, and in which text never runs as a formula."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tagloom.errors import TagloomError
from tagloom.files import atomic_path, atomic_text
from tagloom.translation import tr
from tagloom.widths import width_of

MAX_SHEET_ROWS = 1_048_576
TALLY_MARK = "Tagloom"
_NOT_IN_A_TITLE = re.compile(r"[\\/*?:\[\]'\x00-\x1f]")
_MAX_CELL_CHARACTERS = 32_767
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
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


def _cell(sheet: Any, value: object, row: int) -> object:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, Formatted):
        cell = WriteOnlyCell(sheet, value.value)  # type: ignore[arg-type]
        cell.number_format = value.number_format
        return cell
    if not isinstance(value, str) or not value:
        return None if value == "" else value
    text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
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


def write_workbook(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    _fill(book.create_sheet(), header, rows)
    with atomic_path(path) as draft:
        book.save(draft)


def write_sheets(path: Path, sheets: Sheets) -> None:
    """A workbook to read: its columns fit their first rows, and its headers stay in view."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    book.properties.lastModifiedBy = TALLY_MARK  # which Excel replaces, once a person saves it
    for title, header, rows in sheets:
        sheet, rest = book.create_sheet(_NOT_IN_A_TITLE.sub("_", title)[:28]), iter(rows)
        first = list(islice(rest, 100))
        for number, cells in enumerate(zip(header, *first, strict=False), 1):
            width = min(100, 3 + max(width_of(str(cell)) for cell in cells))
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.freeze_panes = "A2"
        _fill(sheet, header, chain(first, rest))
    with atomic_path(path) as draft:
        book.save(draft)


def _fill(sheet: Any, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    try:
        for number, row in enumerate(chain([header], rows), 1):
            if number > MAX_SHEET_ROWS:
                raise TagloomError(
                    tr(
                        "Excel holds at most {limit:,} rows. Write to a .csv file instead.",
                        limit=MAX_SHEET_ROWS,
                    )
                )
            sheet.append([_cell(sheet, value, number) for value in row])
    except BaseException:
        sheet.close()
        raise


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
