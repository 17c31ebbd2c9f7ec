"""An Excel workbook's rows, within the limits on size. openpyxl is imported only here."""

import datetime
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from tagloom.corpus.formats.source import bad_input, check_size, shown
from tagloom.errors import Option
from tagloom.spreadsheet import MAX_SHEET_ROWS
from tagloom.translation import tr

ZIP_START = b"PK\x03\x04"
MAX_UNPACKED_BYTES = 1_000_000_000
_SPARE_CELLS = 2_000_000  # beyond one for each unpacked byte: a gap takes no room in the file
_MAX_STYLE_BYTES = 50_000_000  # openpyxl holds every part but the sheets and texts as a tree
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    SyntaxError,
    ValueError,
    LookupError,
    TypeError,
    EOFError,
    OSError,
    RuntimeError,
    AttributeError,
)


def is_workbook(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except zipfile.BadZipFile:
        return path.suffix.lower() == ".xlsx"


def _check_unpacked_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    streamed = ("xl/worksheets/", "xl/sharedStrings", "xl/media/", "xl/pivotCache/", "xl/calcChain")
    held = sum(part.file_size for part in parts if not part.filename.startswith(streamed))
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES or held > _MAX_STYLE_BYTES:
        raise bad_input(
            path,
            0,
            tr(
                "unpacked, it is over the limit of {limit:,} bytes, or {styles:,} beside its "
                "cells. Save it as CSV.",
                limit=MAX_UNPACKED_BYTES,
                styles=_MAX_STYLE_BYTES,
            ),
        )


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from openpyxl import load_workbook

    check_size(path)
    with path.open("rb") as stream:  # given a name, openpyxl would go by its ending
        try:
            _check_unpacked_size(path)
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it drops
            with closing(
                load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            ) as book:
                yield book
        except _DAMAGE as error:
            cause = tr(
                "the workbook is damaged, or declares XML entities ({error}). Open it in a "
                "spreadsheet, and save it again.",
                error=shown(error.__cause__ or error),
            )
            raise bad_input(path, 0, cause) from None


def _rows(path: Path, sheet: Any) -> Iterator[tuple[int, Sequence[Any]]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    with zipfile.ZipFile(path) as archive:
        most = _SPARE_CELLS + sum(part.file_size for part in archive.infolist())
    cells = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > MAX_SHEET_ROWS:
            cause = tr(
                "the sheet is over the limit of {limit:,} rows. Split it.", limit=MAX_SHEET_ROWS
            )
            raise bad_input(path, 0, cause)
        if (cells := cells + len(row)) > most:
            raise bad_input(
                path,
                number,
                tr(
                    "the sheet is nearly all gaps, and over its limit of {most:,} cells. Delete "
                    "the empty columns, or save it as CSV.",
                    most=most,
                ),
            )
        yield number, row


class Sheet:
    """The sheet that is named, or else the first table, preferably under one of `headers`."""

    def __init__(self, path: Path, name: str | None, headers: Collection[str]) -> None:
        self._path, self._wanted, self._headers = path, name, headers
        self.name = ""
        self.others: list[str] = []  # that hold a table; known once reading has begun

    def _choose(self, book: Any) -> Any:
        def promise(sheet: Any) -> int:
            rows = islice(_rows(self._path, sheet), 100)
            filled = [cells for _, row in rows if (cells := [c.value for c in row if c.value])]
            names = {str(value).strip().casefold() for cells in filled[:30] for value in cells}
            return min(len(filled), 2) + (len(filled) > 1 and not names.isdisjoint(self._headers))

        sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        if self._wanted is not None:
            if named := [
                each for each in sheets if each.title.casefold() == self._wanted.casefold()
            ]:
                return named[0]
            names = ", ".join(repr(sheet.title) for sheet in sheets)
            cause = tr("there is no sheet {name!r}. Choose one with {option}: {names}.")
            raise bad_input(
                self._path, 0, cause, name=self._wanted, option=Option("sheet"), names=names
            )
        promises = {sheet.title: promise(sheet) for sheet in sheets}
        best = max(sheets, key=lambda sheet: promises[sheet.title])
        # A sheet with one row, such as a title or instructions, is no table.
        self.others = [name for name, each in promises.items() if each > 1 and name != best.title]
        return best

    def cells(self) -> Iterator[tuple[int, Sequence[Any]]]:
        """Each row's number, and its cells as openpyxl gives them."""
        with _opened(self._path) as book:
            sheet = self._choose(book)
            self.name = sheet.title
            yield from _rows(self._path, sheet)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for number, row in self.cells():
            yield number, ["" if cell.value is None else as_text(cell.value) for cell in row]


def as_text(value: object) -> str:
    """A cell as a CSV of the same table would have it."""
    match value:
        case str() if "_x" in value:
            from openpyxl.utils.escape import unescape

            return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return str(value)
