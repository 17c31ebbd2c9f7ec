"""CSV files and workbooks that open correctly, and in which text never runs as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from tagloom.errors import TagloomError
from tagloom.files import atomic_path, atomic_text
from tagloom.translation import tr

MAX_SHEET_ROWS = 1_048_576
_MAX_CELL_CHARACTERS = 32_767
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_FORMULA_MARKS = tuple("=+-@＝＋－＠")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+|%)?|-")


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
    sheet = book.create_sheet()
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
    with atomic_path(path) as draft:
        book.save(draft)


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
