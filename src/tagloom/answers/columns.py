"""What to count by: a column's value, or the year or month of its date."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from tagloom.answers.dates import when_of
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.key_paths import KeyPath, paths_in, value_at
from tagloom.text.document import Document

BLANK = ""
_PARTS = ("year", "month")
_PERIOD = re.compile(r"(19|20)\d\d(-\d\d)?")
_NAMES_A_TIME = re.compile(r"(?i)year|month|date|period|when|time|(?<![a-z])(fy|yr)|年|月|日|時期")


def columns_in(documents: Iterable[Document]) -> dict[str, KeyPath]:
    """A key inside an object is named after those above it, as in `area.name`."""
    paths = (path for each in documents for path, _ in paths_in(each.meta))
    return {".".join(path): path for path in paths}


@dataclass(frozen=True)
class Column:
    path: KeyPath
    part: str | None = None
    date_format: str | None = None
    _spellings: dict[str, str] = field(default_factory=dict)  # the first that each value had

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def periods(self, values: Collection[str]) -> list[str] | None:
        """None unless the column holds times, since a plant's code may look like a year."""
        return periods(values) if self.part or _NAMES_A_TIME.search(self.name) else None

    @classmethod
    def named(cls, given: str, known: Mapping[str, KeyPath], date_format: str | None) -> Self:
        """`given` is NAME, NAME:year or NAME:month."""
        if date_format and "%" not in date_format:
            cause = tr(
                "--date-format {given}: write %d for the day, %m for the month and %Y for the "
                "year, as in %d/%m/%Y."
            )
            raise TagloomError(cause.format(given=date_format))
        by_plain = {_plain(name).casefold(): name for name in known} | {
            name: name for name in known
        }
        name, _, part = given.rpartition(":")
        for wanted, own in ((given, None), *([(name, part)] * (part in _PARTS))):
            if found := by_plain.get(wanted) or by_plain.get(_plain(wanted).casefold()):
                return cls(known[found], own, date_format)
        raise TagloomError(
            tr(
                "--by {given}: the records have no such column. They have: {known}. For a date, "
                "add :year or :month to its name.",
                given=given,
                known=", ".join([*known][:50]) or tr("none"),
            )
        )

    @property
    def title(self) -> str:
        part = {None: "{name}", "year": tr("year of {name}"), "month": tr("month of {name}")}
        return part[self.part].format(name=self.name)

    def cell(self, document: Document) -> str:
        given = value_at(document.meta, self.path)
        return BLANK if given is None else _plain(str(given))

    def value(self, document: Document) -> str:
        """`BLANK` for a date that is none, such as "unknown" or 9999-12-31."""
        cell = self.cell(document)
        if self.part is None:
            return self._spellings.setdefault(cell.casefold(), cell)
        if (when := when_of(cell, self.date_format)) is None:
            return BLANK
        if when.year and self.part == "year":
            return str(when.year)
        if when.year and when.month:
            return f"{when.year}-{when.month:02}"
        if not when.is_ambiguous:
            return BLANK
        cause = tr(
            "{cell} in the column {name} is not a date that can be read in just one way. Give its "
            "form with --date-format, such as %d/%m/%Y or %m/%d/%Y.",
            cell=shown(cell),
            name=shown(self.name),
        )
        raise bad_input(document.file, document.line, cause)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def periods(values: Collection[str]) -> list[str] | None:
    """Where the values are years or months: every one from the first to the last."""
    given = sorted(value for value in values if value != BLANK)
    if not given or not all(map(_PERIOD.fullmatch, given)) or len(set(map(len, given))) > 1:
        return None
    years = range(int(given[0][:4]), int(given[-1][:4]) + 1)
    if len(given[0]) == 4:
        return list(map(str, years))
    months = (f"{year}-{month:02}" for year in years for month in range(1, 13))
    return sorted({*given, *(each for each in months if given[0] <= each <= given[-1])})
