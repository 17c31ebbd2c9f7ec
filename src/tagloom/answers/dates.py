"""The year and month of a date, in the forms that archives have."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年]\s*(\d{1,2})(?!\d)|(\d\d)\d\d(?!\d)|(?:\.0|年度?)?$)")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)(?!\d)")
_ERA = re.compile(r"^(令和|平成|昭和|[RHS])\s*(元|\d{1,2})(?=[-/.年])")
_YEAR_BEFORE_ERA = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAMED_MONTH = re.compile(rf"(?i)(?<![a-z])({'|'.join(_MONTHS)})[a-z]*")
_NAMED_YEAR = re.compile(r"(?<![\d:+])\d{4}(?![\d:])|(?<=[a-z][-/])\d\d$", re.IGNORECASE)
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
    is_ambiguous: bool = False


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
                return When(found.year, found.month)
    return None


def _in_any_form(cell: str) -> When | None:
    cell = _ERA.sub(lambda e: str(_YEAR_BEFORE_ERA[e[1]] + int(e[2].replace("元", "1"))), cell)
    if _DAY_NUMBER.fullmatch(cell):
        day = _DAY_ZERO + timedelta(float(cell))
        return When(day.year, day.month)
    if (name := _NAMED_MONTH.search(cell)) and (year := _NAMED_YEAR.search(_TIME.sub("", cell))):
        full = int(year[0]) if year[0][2:] else datetime.strptime(year[0], "%y").year
        return When(full, 1 + _MONTHS.index(name[1].lower()))
    if found := _YEAR_FIRST.match(cell):
        month = int(found[2] or found[3]) if found[2] or found[3] else None
        return When(int(found[1]), month) if month is None or 1 <= month <= 12 else None
    if found := _YEAR_LAST.match(cell):
        months = {int(each) for each in found.groups()[:2] if 1 <= int(each) <= 12}
        if not months:
            return None
        if not found[3][2:]:
            return When(None, None, True)  # 21/03/04 may have its year first
        return When(int(found[3]), min(months) if len(months) == 1 else None, len(months) > 1)
    return None
