"""CSV files that a spreadsheet opens correctly, and in which text never runs as a formula."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from tagloom.files import atomic_text

_FORMULA_MARKS = tuple("=+-@＝＋－＠")


def safe_cell(value: object) -> object:
    """The value, behind an apostrophe if it is text that a spreadsheet would evaluate."""
    if isinstance(value, str) and (
        value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(_FORMULA_MARKS)
    ):
        return f"'{value}"
    return value


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    # Excel reads UTF-8 only behind a byte-order mark. Text is always quoted, so that a
    # semicolon in it cannot start a new cell where that is the list separator.
    with atomic_text(path, encoding="utf-8-sig") as stream:
        csv.writer(stream).writerow(map(safe_cell, header))
        writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(safe_cell, row) for row in rows)
