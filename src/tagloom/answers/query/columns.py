"""What to count by: a column's values, or the years or months of its dates."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

from tagloom.answers.index.about import ColumnFacts
from tagloom.answers.index.cells import NAMES_A_TIME, amounts_sql
from tagloom.answers.index.dates import when_of
from tagloom.answers.query.archive import Archive, named
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, shown

BLANK = ""
Part = Literal["year", "month"]
_PARTS: dict[str, Part] = {"year": "year", "month": "month", "年": "year", "月": "month"}
_FEW_VALUES = 60  # A column with more is not compared unless it is asked for.
_LEAST_YEARS = 3  # Dates that cover fewer are counted by month.
_TIME_OF_DAY = r"[ T]+\d{1,2}:\d\d[\d:.+Z -]*([AP]M)?\z"
_PERIOD = re.compile(r"(19|20)\d\d(-\d\d)?")


def field_named(archive: Archive, given: str, option: str) -> int:
    names = [each.name for each in archive.about.columns]
    if (name := named(given, names)) is not None:
        return names.index(name)
    cause = tr(
        "{option} {given}: the records have no such column. They have: {known}.",
        option=option,
        given=given,
        known=", ".join(filter(None, names[:50])) or tr("none"),
    )
    if option == "--by":
        cause += " " + tr("Give --by once for each column. For a date, add :year or :month.")
    raise TagloomError(cause)


def _cells(field: int) -> str:
    return f"SELECT record, cell FROM cells WHERE field = {field}"


@dataclass(frozen=True)
class _Field:
    archive: Archive
    field: int

    @property
    def name(self) -> str:
        return self.archive.about.columns[self.field].name

    def _cells_among(self, join: str) -> list[tuple[str, int]]:
        """Those of the chosen records that the join keeps, with their counts, commonest first."""
        table = self.archive.chosen_table(
            f"""SELECT cell, count(*) AS records FROM ({_cells(self.field)})
            SEMI JOIN chosen USING (record) {join} USING (record) GROUP BY cell"""
        )
        return self.archive.database.rows(f"FROM {table} ORDER BY records DESC, cell")


@dataclass(frozen=True)
class Dates(_Field):
    form: str | None

    def __post_init__(self) -> None:
        if self.form and "%" not in self.form:
            cause = tr(
                "--date-format {given}: write %d for the day, %m for the month and %Y for the "
                "year, as in %d/%m/%Y."
            )
            raise TagloomError(cause.format(given=self.form))

    @cached_property
    def table(self) -> str:
        """`record`, `first`, `last` and `is_ambiguous`, for each record that has a date."""
        # Without their times of day, a million cells are a few thousand.
        days = f"""SELECT record, regexp_replace(cell, '{_TIME_OF_DAY}', '')
            AS day FROM ({_cells(self.field)})"""
        form = self.form and re.sub(r"[ T]+%[HI].*", "", self.form)

        def read() -> None:
            cells = self.archive.database.rows(f"SELECT DISTINCT day FROM ({days})")
            dated = [
                (cell, *when.days(), when.is_ambiguous)
                for (cell,) in cells
                if (when := when_of(cell, form))
            ]
            if not dated:
                cause = tr(
                    "In the column {name}, no cell is a date that can be read. One is {cell}. Give "
                    "its form with --date-format, such as %y%m for 2103, or choose another column."
                )
                raise TagloomError(cause.format(name=self.name, cell=shown(min(cells)[0])))
            types = {"day": "string", "first": "int32", "last": "int32", "is_ambiguous": "bool"}
            self.archive.database.put("days", types, dated)

        sql = f"SELECT record, first, last, is_ambiguous FROM ({days}) JOIN days USING (day)"
        return self.archive.table(sql, first=read, form=form)

    def unclear_record(self, needs_month: bool) -> int | None:
        """The first whose date can be read in two ways that differ in what is needed."""
        found: int | None = self.archive.database.value(
            f"""SELECT min(record) FROM {self.table}
            WHERE is_ambiguous AND ($needs_month OR first < 10000)""",
            needs_month=needs_month,
        )
        return found

    def check(self, needs_month: bool) -> None:
        if (record := self.unclear_record(needs_month)) is None:
            return
        ((cell, file, line),) = self.archive.database.rows(
            f"""SELECT cell, file, line FROM ({_cells(self.field)}) JOIN records USING (record)
            WHERE record = {record}"""
        )
        cause = tr(
            "{cell} in the column {name} is not a date that can be read in just one way. Give its "
            "form with --date-format, such as %d/%m/%Y or %m/%d/%Y.",
            cell=shown(cell),
            name=shown(self.name),
        )
        raise bad_input(file, line, cause)

    def has_only_years(self) -> bool:
        sql = f"SELECT bool_and(first % 10000 = 101 AND last % 10000 = 1231) FROM {self.table}"
        return bool(self.archive.database.value(sql))

    def usual_part(self) -> Part:
        ((years, has_months),) = self.archive.database.rows(
            f"""SELECT count(DISTINCT first // 10000), bool_and(first // 100 = last // 100)
            FROM {self.table}"""
        )
        return "month" if years < _LEAST_YEARS and has_months else "year"


@dataclass(frozen=True)
class Column(_Field):
    part: Part | None = None
    date_format: str | None = None

    @classmethod
    def named(cls, archive: Archive, given: str, form: str | None, option: str = "--by") -> Self:
        """`given` is NAME, NAME:year or NAME:month."""
        name, _, ending = given.replace("：", ":").rpartition(":")
        is_whole = named(given, (each.name for each in archive.about.columns)) is not None
        if not is_whole and (part := _PARTS.get(ending.strip().lower())) and name:
            return cls(archive, field_named(archive, name, option), part, form)
        field = field_named(archive, given, option)
        facts = archive.about.columns[field]
        if facts.kind == "date" and facts.different > _FEW_VALUES and option == "--by":
            return cls(archive, field, Dates(archive, field, form).usual_part(), form)
        if NAMES_A_TIME.search(facts.name) and facts.kind == "date":
            commonest = archive.table(f"SELECT mode(cell) FROM ({_cells(field)})")
            cell = archive.database.value(f"FROM {commonest}")
            if _PERIOD.fullmatch(cell):
                return cls(archive, field, "month" if "-" in cell else "year", form)
        return cls(archive, field, None, form)

    @property
    def given(self) -> str:
        """As the user would name it."""
        return f"{self.name}:{self.part}" if self.part else self.name

    @property
    def title(self) -> str:
        if self.part is None or self.name.casefold() in (self.part, "年", "年度", "年月"):
            return self.name
        part = tr("year of {name}") if self.part == "year" else tr("month of {name}")
        return part.format(name=self.name)

    @cached_property
    def tables(self) -> tuple[str, str]:
        """One has `record` and `value`, a number. The other has each `value` and its `name`.

        Every record is in the first. The blank value is -1.
        """
        if self.part is None:
            cells = f"SELECT record, cell AS name, lower(cell) AS key FROM ({_cells(self.field)})"
        else:
            dates = Dates(self.archive, self.field, self.date_format)
            dates.check(needs_month=self.part == "month")
            if self.part == "month" and dates.has_only_years():
                cause = tr("The column {name} holds only years, so it cannot be counted by month.")
                raise TagloomError(cause.format(name=self.name))
            unit = 10_000 if self.part == "year" else 100
            name = (
                "key::TEXT" if self.part == "year" else "printf('%d-%02d', key // 100, key % 100)"
            )
            cells = f"""SELECT record, first // {unit} AS key, {name} AS name FROM {dates.table}
                WHERE key = last // {unit}"""
        values = self.archive.table(
            f"""SELECT min(record) AS value, key, arg_min(name, record) AS name FROM ({cells})
            GROUP BY key UNION ALL SELECT -1, NULL, ''"""
        )
        by_record = self.archive.table(
            f"""SELECT record::INT AS record, coalesce(value, -1) AS value
            FROM range({self.archive.about.records}) every(record)
            LEFT JOIN (SELECT record, value FROM ({cells})
            JOIN {values} USING (key)) USING (record)"""
        )
        return by_record, values

    def records_between(self, first: str, last: str) -> str:
        """A table of the records with a value from one name to another."""
        by_record, values = self.tables
        sql = f"SELECT record FROM {by_record} JOIN {values} USING (value)"
        return self.archive.table(f"{sql} WHERE name BETWEEN $low AND $high", low=first, high=last)

    def unread_cells(self) -> list[tuple[str, int]]:
        """Those of the chosen records that count as blank, the commonest first."""
        if self.part is None:
            return []
        return self._cells_among(f"SEMI JOIN (FROM {self.tables[0]} WHERE value = -1)")


@dataclass(frozen=True)
class Amounts(_Field):
    """A column to add up, such as a cost."""

    @cached_property
    def table(self) -> str:
        """`record` and `amount`, for each record that has a number."""
        table = self.archive.table(
            f"FROM ({amounts_sql(_cells(self.field))}) WHERE amount NOT NULL"
        )
        if not self.archive.database.value(f"SELECT count(*) FROM {table}"):
            cell = self.archive.database.value(f"SELECT min(cell) FROM ({_cells(self.field)})")
            cause = tr("--sum {name}: no cell is a number. One is {cell}. Choose another column.")
            raise TagloomError(cause.format(name=self.name, cell=shown(cell)))
        return table

    def unread_cells(self) -> list[tuple[str, int]]:
        return self._cells_among(f"ANTI JOIN {self.table}")


def with_amounts(amounts: Amounts | None) -> str:
    """A join that gives each record its `amount`, which is NULL if nothing is added up."""
    if amounts is None:
        return "CROSS JOIN (SELECT NULL::DOUBLE AS amount)"
    return f"LEFT JOIN {amounts.table} USING (record)"


def date_fields(archive: Archive) -> list[int]:
    return [n for n, each in enumerate(archive.about.columns) if each.kind == "date"]


def usual_columns(archive: Archive, form: str | None) -> list[Column]:
    """For a question that names none: the first column of a few values, and the first of dates."""

    names = {each.name.lower() for each in archive.about.columns}

    def has_few(facts: ColumnFacts) -> bool:
        is_filled = 2 * facts.filled > archive.about.records
        is_time = facts.kind == "date" or NAMES_A_TIME.search(facts.name)
        is_few = 2 <= facts.different <= min(_FEW_VALUES, facts.filled // 2)
        is_code = (name := facts.name.lower()).replace("code", "name") in names - {name}
        return is_filled and is_few and not (is_time or is_code or name.startswith("tagloom_"))

    fields = [n for n, each in enumerate(archive.about.columns) if has_few(each)]
    columns = [Column(archive, field) for field in fields[:1]]
    for field in date_fields(archive)[:1]:
        dates = Dates(archive, field, form)
        if dates.unclear_record(needs_month=False) is None:
            columns.append(Column(archive, field, dates.usual_part(), form))
    return columns


def periods_between(first: str, last: str) -> list[str]:
    """Every year, or every month, from one to the other."""
    years = range(int(first[:4]), int(last[:4]) + 1)
    if len(first) == 4:
        return list(map(str, years))
    months = (f"{year}-{month:02}" for year in years for month in range(1, 13))
    return [each for each in months if first <= each <= last]
