"""The year, month and day of a date, in the forms that archives have."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.年]\s*(\d{1,2})(?!\d)(?:[-/.月]\s*(\d{1,2})(?!\d))?"
    r"|(\d\d)(\d\d)(?!\d)|(?:\.0|年度?)?$)"
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)(?!\d)")
_ERA = re.compile(r"^(令和|平成|昭和|[RHS])\s*(元|\d{1,2})(?=[-/.年])")
_YEAR_BEFORE_ERA = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAMED_MONTH = re.compile(rf"(?i)(?<![a-z])({'|'.join(_MONTHS)})[a-z]*")
_NAMED_YEAR = re.compile(r"(?<![\d:+])\d{4}(?![\d:])|(?<=[a-z][-/])\d\d$", re.IGNORECASE)
_NAMED_DAY = re.compile(r"(?<!\d)\d{1,2}(?!\d)")
_TIME = re.compile(r"[ T]+\d{1,2}:\d\d.*")
_DAY_NUMBER = re.compile(r"[2-6]\d{4}(\.\d+)?")  # a spreadsheet's, from 1954 on
_DAY_ZERO = date(1899, 12, 30)
# Databases write 1899-12-30, 1900-01-01, 1970-01-01 or 9999-12-31 where they have no date.
_FIRST_YEAR, _YEARS_AHEAD = 1905, 5
_NO_DATE = re.compile(r"1970\D0?1\D0?1(?!\d)|0?1\D0?1\D1970")


class When(NamedTuple):
    """A part is None where the cell lacks it, or can be read in two ways."""

    year: int | None
    month: int | None
    day: int | None = None
    is_ambiguous: bool = False

    def days(self) -> tuple[int, int]:
        """The first and the last day that it may be, as numbers such as 20240305."""
        year = 10_000 * (self.year or 0)
        first = year + 100 * (self.month or 1) + (self.day or 1)
        return first, year + 100 * (self.month or 12) + (self.day or 31)


@lru_cache(maxsize=1 << 16)
def when_of(cell: str, form: str | None) -> When | None:
    """None for a cell that holds no real date."""
    when = _in_form(cell, form) if form else None
    when = when or _in_any_form(cell)
    if when is None or when.year is None:
        return when
    is_real = _FIRST_YEAR <= when.year <= date.today().year + _YEARS_AHEAD
    return when if is_real and not _NO_DATE.match(cell) else None


def _in_form(cell: str, form: str) -> When | None:
    """Over the years, one column may have gained a time of day or lost its century."""
    for text in (cell, _TIME.sub("", cell)):
        for each in (form, form.replace("%Y", "%y"), form.replace("%y", "%Y")):
            with suppress(ValueError, re.error):
                found = datetime.strptime(text, each)
                month = found.month if re.search("%[mbBjxc]", each) else None
                return When(found.year, month, found.day if re.search("%[djxc]", each) else None)
    return None


def _in_any_form(cell: str) -> When | None:
    cell = _ERA.sub(lambda e: str(_YEAR_BEFORE_ERA[e[1]] + int(e[2].replace("元", "1"))), cell)
    if _DAY_NUMBER.fullmatch(cell):
        day = _DAY_ZERO + timedelta(float(cell))
        return When(day.year, day.month, day.day)
    if (name := _NAMED_MONTH.search(cell)) and (year := _NAMED_YEAR.search(_TIME.sub("", cell))):
        full = int(year[0]) if year[0][2:] else datetime.strptime(year[0], "%y").year
        number = _NAMED_DAY.search(year.string[: year.start()] + year.string[year.end() :])
        return When(full, 1 + _MONTHS.index(name[1].lower()), int(number[0]) if number else None)
    if found := _YEAR_FIRST.match(cell):
        parts = [int(each) for each in found.groups() if each]
        month, date_of_month = [*parts[1:], None, None][:2]
        is_real = (month is None or 1 <= month <= 12) and (date_of_month or 0) <= 31
        return When(parts[0], month, date_of_month) if is_real else None
    if found := _YEAR_LAST.match(cell):
        first, second = sorted(map(int, found.groups()[:2]))
        if not 1 <= first <= 12:
            return None
        if not found[3][2:]:
            return When(None, None, is_ambiguous=True)  # 21/03/04 may have its year first
        if first < second <= 12:
            return When(int(found[3]), None, is_ambiguous=True)
        return When(int(found[3]), first, second)
    return None
