"""A table's header and rows as text, whether it was saved as CSV, TSV or a workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tagloom.core.errors import Option
from tagloom.core.spreadsheet import distinct_names, safe_cell
from tagloom.core.translation import tr
from tagloom.formats.clues import is_sentence
from tagloom.formats.containers.delimited import (
    SAMPLED_LINES,
    Row,
    csv_rows,
    extent_of,
    find_start,
    folded,
    header_names,
)
from tagloom.formats.containers.files import (
    STANDARD_INPUT,
    ZIP_START,
    bad_input,
    first_bytes,
    name_of,
)
from tagloom.formats.containers.json_file import decoded
from tagloom.formats.containers.records import KEPT_ID, SAMPLED_RECORDS, Record, Records
from tagloom.formats.options import ReadOptions

if TYPE_CHECKING:
    from tagloom.formats.containers.workbook import Merged, Sheet

WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")  # as an id is written, so not 007
_LABELS = re.compile(r"</|^[\[{].*[\]}]$|^(O|[BI]-\S+) (O|[BI]-)")


def _is_data(cells: Sequence[str]) -> bool:
    """Whether a first row is a text with its labels, and so no header."""
    has_labels = sum(map(str.isdecimal, cells)) > 1 or any(map(_LABELS.search, cells))
    is_numbered_text = cells[0].isdecimal() and any(map(is_sentence, cells))
    return is_numbered_text or (
        has_labels and any(" " in cell.strip() or len(cell) > 8 for cell in cells)
    )


def _header_rows(
    rows: Sequence[Row], merged: "Sequence[Merged]", is_named: bool
) -> list[list[str]]:
    """A header takes several rows where its cells are merged down, beside a group of columns.

    The group's name is repeated over each of its columns. With neither a group nor a known name,
    the first row may be data that is merged down, and the rows below it are left alone.
    """
    line = rows[0][0]
    own = [each for each in merged if each[0] <= line <= each[1]]
    last = max((bottom for _, bottom, _, _ in own), default=line)
    groups = [(left, right) for _, bottom, left, right in own if bottom < last and left < right]
    if not groups and not is_named:
        return [rows[0][1]]
    names = [list(cells) for number, cells in rows if number <= last]
    for left, right in groups:
        names[0] += [""] * (right - len(names[0]))
        names[0][left:right] = [names[0][left - 1]] * (right - left)
    return names


class Table:
    """Its rows can be read once, so that it may come through a pipe."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path = path
        self.sheet: Sheet | None = None
        if path != STANDARD_INPUT and path.is_file() and first_bytes(path) == ZIP_START:
            from tagloom.formats.containers import workbook

            self.sheet = workbook.Sheet(path, options.sheet, header_names(options.text_key))
        self._rest = self.sheet.rows() if self.sheet else csv_rows(path, options)
        sample = list(islice(self._rest, SAMPLED_LINES))
        start = find_start([cells for _, cells in sample], options.text_key)
        if not start.width:
            raise bad_input(path, 1, tr("the first row must name the columns."))
        self.has_titles = any(extent_of(cells) for _, cells in sample[: start.index])
        self.line, header = sample[start.index]
        self._seen = sample[start.index + 1 :]
        if not start.is_named and not options.text_only and _is_data(header):
            self._seen = sample[start.index :]
            header = [str(number) for number in range(1, len(header) + 1)]
        elif self.sheet:
            names = _header_rows(sample[start.index :], self.sheet.merged_at_top, start.is_named)
            columns = zip_longest(*names, fillvalue="")
            header = [" ".join(dict.fromkeys(filter(None, parts))) for parts in columns]
            self._seen = self._seen[len(names) - 1 :]
        used = max([start.width, extent_of(header), *(extent_of(cells) for _, cells in self._seen)])
        if self.sheet:  # where a cell past the header is no stray separator
            header = [*header, *[""] * used][:used]
        elif len(sample) < SAMPLED_LINES:  # or else a later row may use an unnamed column
            header = header[:used]
        self.header = header
        self.keys = distinct_names([name.strip() for name in self.header])

    def peek(self, limit: int) -> list[Row]:
        self._seen += islice(self._rest, max(0, limit - len(self._seen)))
        return list(self._fitted(self._seen[:limit]))

    def _fitted(self, rows: Iterable[Row]) -> Iterator[Row]:
        width = len(self.header)
        for line, cells in rows:
            if len(cells) != width:
                if (extent := extent_of(cells)) > width:
                    raise bad_input(
                        self.path,
                        line,
                        tr(
                            "the row has {extent} cells and the header has {width}. Name every "
                            "column, and quote a cell that holds the separator.",
                            extent=extent,
                            width=width,
                        ),
                    )
                cells = [*cells, *[""] * width][:width]
            yield line, cells

    def rows(self) -> Iterator[Row]:
        """Those below the header, each with a cell for every column. Blank ones too."""
        return self._fitted(chain(self._seen, self._rest))

    def filled_rows(self) -> Iterator[Row]:
        """A table of one column keeps the blank rows inside it: they are empty texts."""
        blanks: list[Row] = []
        for row in self.rows():
            if any(map(str.strip, row[1])):
                yield from blanks
                blanks = []
                yield row
            elif len(self.header) == 1:
                blanks.append(row)

    def find(self, name: str) -> int | None:
        """A column by its name, or by its number from 1."""
        found = [index for index, each in enumerate(self.header) if each == name] or [
            index for index, each in enumerate(self.header) if folded(each) == folded(name)
        ]
        if len(found) > 1:
            cause = tr("{count} columns are named {name!r}. Give its number with {option}.")
            raise bad_input(
                self.path, 0, cause, count=len(found), name=name, option=Option("text_key")
            )
        if not found and name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(self.header):
            return int(name) - 1
        return next(iter(found), None)

    def column(self, name: str, option: str = "text_key") -> int:
        if (index := self.find(name)) is None:
            raise bad_input(
                self.path,
                0,
                tr("there is no column {name!r}. Choose with {option}: {names}."),
                name=name,
                option=Option(option),
                names=", ".join(map(repr, self.header[:50])),
            )
        return index


def unguarded(cell: object) -> str:
    """Offsets do not count the apostrophe that keeps a cell from being a formula."""
    text = str(cell)
    return text[1:] if text[:1] == "'" and safe_cell(text[1:]) == text else text


def _fields(table: Table, cells: Sequence[str], coded: Sequence[str]) -> dict[str, Any]:
    fields: dict[str, Any] = dict(zip(table.keys, cells, strict=True))
    for key in coded:
        if cell := fields.pop(key).strip():
            fields[key] = decoded(cell)
    for key in [key for key in fields if folded(key) in ("id", KEPT_ID)]:
        given = str(fields.pop(key)).strip()
        fields[folded(key)] = int(given) if WHOLE_NUMBER.fullmatch(given) else given or None
    return fields


def table_records(path: Path, options: ReadOptions, coded: Sequence[str]) -> Records:
    """The rows as records, with the cells of the `coded` columns decoded."""

    def start() -> Iterator[Record]:
        table, file = Table(path, options), name_of(path)
        for number, (line, cells) in enumerate(table.filled_rows(), 1):
            yield Record(_fields(table, cells, coded), file, line, number)

    return Records(start)


def coded_columns(table: Table) -> list[str]:
    """Those whose cells are lists or objects."""
    columns = zip(*(cells for _, cells in table.peek(SAMPLED_RECORDS)), strict=True)
    coded = []
    for key, cells in zip(table.keys, columns, strict=False):
        filled = [cell.strip() for cell in cells if cell.strip()][:50]
        if sum(not isinstance(decoded(cell), str) for cell in filled) * 2 > len(filled):
            coded.append(key)
    return coded
