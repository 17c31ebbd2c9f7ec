"""An Excel workbook's rows as Excel shows them, within the limits on size.

openpyxl is slow to import, so only `Table` imports this file, once it has a workbook.
"""

import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from xml.parsers.expat import ExpatError

import numpy as np
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import get_column_letter
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS
from openpyxl.xml.functions import fromstring

from tagloom.core.errors import Option
from tagloom.core.spreadsheet import MAX_SHEET_ROWS
from tagloom.core.translation import tr
from tagloom.formats.containers import workbook_cells
from tagloom.formats.containers.delimited import SAMPLED_LINES
from tagloom.formats.containers.files import bad_input, check_size, shown
from tagloom.formats.containers.workbook_cells import BLANK, Cell, CellReader, as_text

CellRow = tuple[int, list[Cell]]  # with its number
Merged = Sequence[int]  # top, bottom, left and right, from 1

MAX_UNPACKED_BYTES = 1_000_000_000
# A sheet may have one cell for each unpacked byte, and these too, as a gap takes no room in a file.
_SPARE_CELLS = 2_000_000
_MAX_STYLE_BYTES = 50_000_000  # openpyxl holds every part but the sheets and texts as a tree
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    SyntaxError,
    ExpatError,
    ArithmeticError,
    ValueError,
    LookupError,
    TypeError,
    EOFError,
    OSError,
    RuntimeError,
    AttributeError,
)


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


@dataclass(frozen=True)
class _Book:
    archive: zipfile.ZipFile
    parts: dict[str, str]  # each sheet's place in the archive, by its name; hidden ones come last
    reader: CellReader


def _book(package: ExcelReader) -> _Book:
    package.read_manifest()
    package.read_workbook()
    archive, texts, formats = package.archive, [], []
    if part := package.package.find(SHARED_STRINGS):  # type: ignore[no-untyped-call]
        with archive.open(part.PartName[1:]) as stream:
            texts = workbook_cells.shared_texts(stream)
    if ARC_STYLE in package.valid_files:
        formats = workbook_cells.number_formats(fromstring(archive.read(ARC_STYLE)))
    sheets = sorted(package.parser.find_sheets(), key=lambda each: each[0].state != "visible")
    parts = {sheet.name: link.target for sheet, link in sheets if link.Type.endswith("/worksheet")}
    return _Book(archive, parts, CellReader(texts, formats, package.wb.epoch))


@contextmanager
def _opened(path: Path) -> Iterator[_Book]:
    check_size(path)
    with path.open("rb") as stream:  # given a name, openpyxl would go by its ending
        try:
            _check_unpacked_size(path)
            warnings.filterwarnings("ignore", module="openpyxl")  # about parts that it drops
            yield _book(ExcelReader(stream, read_only=True, keep_links=False))
        except workbook_cells.RowTooLargeError:
            cause = tr(
                "a row is over the limit of {limit:,} bytes. Split its text.",
                limit=workbook_cells.MAX_ROW_BYTES,
            )
            raise bad_input(path, 0, cause) from None
        except _DAMAGE as error:
            cause = tr(
                "the workbook is damaged, or declares XML entities ({error}). Open it in a "
                "spreadsheet, and save it again.",
                error=shown(error.__cause__ or error),
            )
            raise bad_input(path, 0, cause) from None


def _filled_down(rows: Iterable[CellRow], ranges: Iterable[Merged]) -> Iterator[CellRow]:
    """Each row of a merged cell gets its value, in its first column. `ranges` go from the top.

    A row with nothing of its own stays blank: it only makes the row above it taller.
    """
    waiting = iter(ranges)
    upcoming = next(waiting, None)
    open_cells: dict[int, tuple[int, Cell]] = {}  # by column from 0, each with its last row
    for number, cells in rows:
        open_cells = {at: each for at, each in open_cells.items() if each[0] >= number}
        if open_cells and any(c != BLANK for at, c in enumerate(cells) if at not in open_cells):
            cells += [BLANK] * (max(open_cells) + 1 - len(cells))
            for at, (_, cell) in open_cells.items():
                cells[at] = cell
        elif open_cells:
            cells = []
        while upcoming is not None and upcoming[0] <= number:
            top, bottom, left, _ = map(int, upcoming)
            if top == number < bottom and left <= len(cells):
                open_cells[left - 1] = bottom, cells[left - 1]
            upcoming = next(waiting, None)
        yield number, cells


class Sheet:
    """The sheet that is named, or else the first table, preferably under one of `headers`."""

    def __init__(self, path: Path, name: str | None, headers: Collection[str]) -> None:
        self._path, self._wanted, self._headers = path, name, headers
        # These are known once reading has begun.
        self.name = ""
        self.others: list[str] = []  # that hold a table
        self.merged_at_top: list[Merged] = []

    def _rows(self, book: _Book, name: str, ranges: Iterable[Merged] = ()) -> Iterator[CellRow]:
        """Blank ones too, which the file leaves out."""
        most = _SPARE_CELLS + sum(part.file_size for part in book.archive.infolist())
        count, last = 0, 0
        with book.archive.open(book.parts[name]) as stream:
            for number, cells in _filled_down(book.reader.rows(stream), ranges):
                if number > MAX_SHEET_ROWS:
                    cause = tr(
                        "the sheet is over the limit of {limit:,} rows. Split it.",
                        limit=MAX_SHEET_ROWS,
                    )
                    raise bad_input(self._path, 0, cause)
                if (count := count + len(cells)) > most:
                    cause = tr(
                        "the sheet is nearly all gaps, and over its limit of {most:,} cells. "
                        "Delete the empty columns, or save it as CSV.",
                        most=most,
                    )
                    raise bad_input(self._path, number, cause)
                if number <= last:
                    raise ValueError(f"<row r={number}>")
                yield from ((blank, []) for blank in range(last + 1, number))
                yield (last := number), cells

    def _choose(self, book: _Book) -> str:
        def promise(name: str) -> int:
            rows = islice(self._rows(book, name), 100)
            filled = [cells for _, row in rows if (cells := [c.value for c in row if c.value])]
            names = {str(value).strip().casefold() for cells in filled[:30] for value in cells}
            return min(len(filled), 2) + (len(filled) > 1 and not names.isdisjoint(self._headers))

        if self._wanted is not None:
            if named := [each for each in book.parts if each.casefold() == self._wanted.casefold()]:
                return named[0]
            names = ", ".join(map(repr, book.parts))
            cause = tr("there is no sheet {name!r}. Choose one with {option}: {names}.")
            raise bad_input(
                self._path, 0, cause, name=self._wanted, option=Option("sheet"), names=names
            )
        promises = {name: promise(name) for name in book.parts}
        best = max(promises, key=promises.__getitem__)
        # A sheet with one row, such as a title or instructions, is no table.
        self.others = [name for name, each in promises.items() if each > 1 and name != best]
        return best

    def cells(self) -> Iterator[CellRow]:
        with _opened(self._path) as book:
            self.name = self._choose(book)
            with book.archive.open(book.parts[self.name]) as stream:
                # An array takes 16 bytes for each, and some sheets merge cells in every row.
                edges = chain.from_iterable(workbook_cells.merged_ranges(stream))
                ranges = np.fromiter(edges, np.int32).reshape(-1, 4)
            ranges = ranges[ranges[:, 0].argsort()]
            self.merged_at_top = ranges[ranges[:, 0] <= SAMPLED_LINES].tolist()
            yield from self._rows(book, self.name, ranges)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for number, cells in self.cells():
            for column, cell in enumerate(cells, 1):
                if cell.is_unsaved:
                    address = f"{get_column_letter(column)}{number}"
                    cause = tr(
                        "the cell {cell} has a formula with no saved value. Open the workbook in "
                        "a spreadsheet, and save it again.",
                        cell=address,
                    )
                    raise bad_input(self._path, 0, cause)
            yield number, list(map(as_text, cells))
