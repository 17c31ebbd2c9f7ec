"""The workbook of groups. It is the user's: Tagloom adds rows, and changes one only when asked."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tagloom.answers.groups.rules import Entry
from tagloom.core.errors import room_for
from tagloom.core.files import atomic_path
from tagloom.core.privacy import private_as
from tagloom.core.spreadsheet import set_cell
from tagloom.core.stored import StoredFormat
from tagloom.core.translation import current_locale, tr
from tagloom.formats.containers.files import bad_input
from tagloom.formats.glossary import glossary_columns, read_entries

# A hidden sheet lists all that was ever suggested, so that a deleted row does not come back.
_OFFERED, _FORMAT = "tagloom_offered", StoredFormat(1)
# Not in the catalogue, since a sheet that was made in one language is edited in the other too.
_HEADERS = {
    "en": ["term", "label", "preferred form", "mentions", "why"],
    "ja": ["用語", "ラベル", "代表表記", "出現数", "理由"],
}
_WIDTHS = {"A": 44, "B": 16, "C": 44, "D": 11, "E": 36}


def mark_of(label: str, key: str) -> str:
    """A hash, so that the hidden sheet keeps no text that the user deleted."""
    return hashlib.sha256(ascii((label, key)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class NewRow:
    entry: Entry
    key: str
    mentions: int
    why: str


@dataclass(frozen=True)
class GroupSheet:
    path: Path
    source: Path  # the tagged file, which the sheet is as private as

    @classmethod
    def beside(cls, tagged: Path, named: Path | None) -> "GroupSheet":
        if named and named.suffix.lower() != ".xlsx":
            cause = tr("the groups are kept in an .xlsx workbook. For a CSV file, use --glossary.")
            raise bad_input(named, 0, cause)
        whole = tagged.resolve()
        return cls(named or whole.with_name(f"{whole.stem}-groups.xlsx"), tagged)

    def entries(self) -> list[Entry]:
        return [*map(Entry._make, read_entries(self.path, "utf-8"))] if self.path.exists() else []

    def offered(self) -> set[str]:
        if not self.path.exists():
            return set()
        book = self._book()
        (version, *marks) = [row[0] for row in book[_OFFERED].values]
        with _FORMAT.reporting_damage(self.path):
            _FORMAT.upgraded({"version": version}, self.path)
        return set(marks)

    def write(
        self, rows: Sequence[NewRow], key_of: Callable[[str], set[str]] | None = None
    ) -> None:
        """Adds the rows. With `key_of`, a row for a term that is there changes that row instead."""
        with self._editing() as book:
            sheet, header, (term, label, preferred) = self._table(book)
            names = [str(cell.value or "") for cell in sheet[header]]
            mentions, why = (
                next((names.index(own[at]) for own in _HEADERS.values() if own[at] in names), None)
                for at in (3, 4)
            )
            wanted = {(row.entry.label.casefold(), row.key): row for row in rows}
            done, last = set(), header
            for number, cells in enumerate(
                sheet.iter_rows(header + 1, values_only=True), header + 1
            ):
                last = number if any(each is not None for each in cells) else last
                for key in key_of(str(cells[term])) if key_of and cells[term] is not None else ():
                    if row := wanted.get((str(cells[label]).strip().casefold(), key)):
                        _fill(sheet, number, {preferred: row.entry.preferred, why: row.why})
                        done.add(row)
            for number, row in enumerate((each for each in rows if each not in done), last + 1):
                entry: dict[int | None, str] = dict(
                    zip((term, label, preferred), row.entry, strict=True)
                )
                _fill(sheet, number, {**entry, mentions: row.mentions, why: row.why})
                book[_OFFERED].append([mark_of(row.entry.label, row.key)])
            sheet.auto_filter.ref = f"A{header}:{sheet.cell(sheet.max_row, len(names)).coordinate}"

    def _table(self, book: Any) -> tuple[Any, int, tuple[int, int, int]]:
        """The sheet, its header's row, and the columns of the term, label and preferred form."""
        for sheet in book.worksheets:
            for number, cells in enumerate(sheet.iter_rows(max_row=20, values_only=True), 1):
                columns = glossary_columns([str(each or "") for each in cells])
                if columns and columns[2] is not None:
                    return sheet, number, (columns[0], columns[1], columns[2])
        cause = tr("its first row must name the columns term, label and preferred form.")
        raise bad_input(self.path, 0, cause)

    def _book(self) -> Any:
        from openpyxl import Workbook, load_workbook

        if self.path.exists():
            self.entries()  # which refuses a damaged or oversized file in plain words
            book = load_workbook(self.path)
        else:
            book = Workbook()
            sheet = book.worksheets[0]
            sheet.title, sheet.freeze_panes = tr("Groups"), "A2"
            sheet.append(_HEADERS[current_locale()])
            for letter, width in _WIDTHS.items():
                sheet.column_dimensions[letter].width = width
        if _OFFERED not in book:
            hidden = book.create_sheet(_OFFERED)
            hidden.sheet_state = "veryHidden"
            hidden.append([_FORMAT.version])
        return book

    @contextmanager
    def _editing(self) -> Iterator[Any]:
        book = self._book()
        yield book
        with (
            room_for(self.path),
            private_as([self.source], self.path.resolve().parent),
            atomic_path(self.path) as draft,
        ):
            book.save(draft)


def _fill(sheet: Any, row: int, values: dict[int | None, object]) -> None:
    for column, value in values.items():
        if column is not None:
            set_cell(sheet, row, column + 1, value)
