"""What to count by: a column's value, or the year or month of its date."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Self

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, shown
from tagloom.text.document import Document

BLANK = ""
_PARTS = ("year", "month")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年]\s*(\d{1,2})(?!\d)|(\d\d)\d\d(?!\d)|(?:\.0|年度?)?$)")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})(?!\d)")
_ERA = re.compile(r"^(令和|平成|昭和|[RHS])\s*(元|\d{1,2})(?=[-/.年])")
_YEAR_BEFORE_ERA = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %Y")
_PERIOD = re.compile(r"(19|20)\d\d(-\d\d)?")


@lru_cache(maxsize=1 << 16)
def year_and_month(cell: str, form: str | None) -> tuple[int, int | None] | None:
    """The month is None where the cell lacks one, or could have its day in either place."""
    for each in _NAMED_MONTHS if form is None else (form,):
        try:
            date = datetime.strptime(cell, each)
        except ValueError:
            continue
        return date.year, date.month
    if form is not None:
        return None
    cell = _ERA.sub(
        lambda era: str(_YEAR_BEFORE_ERA[era[1]] + int(era[2].replace("元", "1"))), cell
    )
    if found := _YEAR_FIRST.match(cell):
        month = int(found[2] or found[3]) if found[2] or found[3] else None
        return (int(found[1]), month) if month is None or 1 <= month <= 12 else None
    if found := _YEAR_LAST.match(cell):
        return int(found[3]), None
    return None


@dataclass(frozen=True)
class Column:
    name: str
    part: str | None = None
    date_format: str | None = None

    @classmethod
    def named(cls, given: str, known: Collection[str], date_format: str | None) -> Self:
        """`given` is NAME, NAME:year or NAME:month."""
        by_plain = {_plain(name).casefold(): name for name in known} | {
            name: name for name in known
        }
        name, _, part = given.rpartition(":")
        for wanted, own in ((given, None), *([(name, part)] * (part in _PARTS))):
            if found := by_plain.get(wanted) or by_plain.get(_plain(wanted).casefold()):
                return cls(found, own, date_format)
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

    def value(self, document: Document) -> str:
        given = document.meta.get(self.name)
        cell = BLANK if given is None else _plain(str(given))
        if self.part is None or not cell:
            return cell
        year, month = year_and_month(cell, self.date_format) or (None, None)
        if year and self.part == "year":
            return str(year)
        if year and month:
            return f"{year}-{month:02}"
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
