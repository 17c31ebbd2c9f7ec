"""Applies a question's filters. It makes the tables that the other queries count in:

base     record, for those that pass the filters on columns and dates
chosen   record, for those that pass all
hits     the rows of `found` for those records
asked    phrase, for each that the filters name
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from tagloom.answers.index.cells import cell_of, plain
from tagloom.answers.index.database import listed
from tagloom.answers.index.dates import when_of
from tagloom.answers.query.archive import Archive, named
from tagloom.answers.query.columns import BLANK, Column, Dates, date_fields, field_named
from tagloom.answers.query.facts import records_with_fact
from tagloom.answers.query.question import Question
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown

_EQUALS = re.compile("[=＝]")


def select(archive: Archive, question: Question) -> int:
    """Returns how many records pass."""
    filters, run = question.filters, archive.database.run
    wanted = [_holding(archive, each) for each in filters.words]
    wanted += [f"SELECT {archive.referred_to(each).number} AS phrase" for each in filters.phrases]
    passing = [f"FROM found WHERE mentions > 0 AND phrase IN ({each})" for each in wanted]
    for each in filters.denied:
        passing.append(
            f"FROM found WHERE denied > 0 AND phrase = {archive.referred_to(each).number}"
        )
    for each in filters.search:
        sql = "SELECT record FROM records WHERE contains(plain, $text)"
        passing.append(f"FROM {archive.table(sql, text=plain(each).lower())}")
    if filters.fact:
        passing.append(records_with_fact(archive, question.roles, filters.fact))
    by_column = [*_by_columns(archive, question)]
    if filters.since or filters.until:
        by_column.append(_by_dates(archive, question))
    every = f"(SELECT range::INT AS record FROM range({archive.about.records}))"
    for name, start, queries in (("base", every, by_column), ("chosen", "base", passing)):
        joins = "".join(f" SEMI JOIN (SELECT record {each}) USING (record)" for each in queries)
        run(f"CREATE OR REPLACE TABLE {name} AS FROM {start}{joins}")
    only_chosen = "SEMI JOIN chosen USING (record)" if filters else ""
    run(f"CREATE OR REPLACE VIEW hits AS FROM found {only_chosen}")
    asked = " UNION ".join(["SELECT phrase FROM phrases WHERE false", *wanted])
    archive.selection = *by_column, *passing
    run(f"CREATE OR REPLACE TABLE asked AS {asked}")
    return int(archive.database.value("SELECT count(*) FROM chosen"))


def holding_table(archive: Archive, given: str) -> str:
    """The phrases that hold the words, in any of their forms: "pumps" finds "feed pump"."""
    before, *after = _EQUALS.split(given, maxsplit=1)
    label = named(before, archive.about.labels) if after else None
    words = after[0] if label else given
    forms = archive.forms
    stems = [forms.stems(words, in_capitals) for in_capitals in (False, True)]
    return archive.table(
        """SELECT DISTINCT phrase FROM (
            SELECT phrase, label FROM wordings JOIN members USING (wording)
            WHERE contains(words, $words) OR contains(words, $in_capitals)
                OR $is_unspaced AND contains(key, $key) OR key = $key
            UNION ALL SELECT phrase, label FROM phrases WHERE key = $key
                OR contains(' ' || lower(name) || ' ', ' ' || $lower || ' ')
        ) WHERE $label IS NULL OR label = $label""",
        words=" ".join(["", *stems[0], ""]),
        in_capitals=" ".join(["", *stems[1], ""]),
        key=forms.joined(stems[0]),
        lower=plain(words).lower(),
        is_unspaced=forms.language in ("ja", "zh") and not plain(words).isascii(),
        label=archive.label_number(label) if label else None,
    )


def _holding(archive: Archive, given: str) -> str:
    table = holding_table(archive, given)
    if not archive.database.value(f"SELECT count(*) FROM {table}"):
        label, *words = _EQUALS.split(given, maxsplit=1)
        if words and not named(label, archive.about.labels):
            cause = tr("There is no label {label}. The labels are: {labels}.")
            raise TagloomError(
                cause.format(label=label, labels=", ".join(archive.about.labels[:50]))
            )
        cause = tr(
            "No tagged phrase has “{words}”. Check its spelling, or look in the whole text with "
            "--search."
        )
        raise TagloomError(cause.format(words=given))
    return f"SELECT phrase FROM {table}"


def column_and_value(archive: Archive, given: str, form: str | None) -> tuple[Column, str]:
    if not (marks := [each.start() for each in _EQUALS.finditer(given)]):
        cause = tr("--where {given}: write the column, = and the value, as in --where site=North.")
        raise TagloomError(cause.format(given=given))
    names = [each.name for each in archive.about.columns]
    at = next((at for at in marks if named(given[:at], names) is not None), marks[0])
    return Column.named(archive, given[:at], form, "--where"), cell_of(given[at + 1 :])


def _by_columns(archive: Archive, question: Question) -> Iterator[str]:
    wanted: dict[Column, list[int]] = defaultdict(list)
    for given in question.filters.where:
        column, value = column_and_value(archive, given, question.date_format)
        by_record, values = column.tables
        # Periods may be given as a range, such as 2021..2023.
        first, _, last = value.partition("..") if column.part else (value, "", "")
        sql = f"SELECT value FROM {values} WHERE lower(name) BETWEEN lower($first) AND lower($last)"
        if found := archive.database.rows(sql, first=first, last=last or first):
            wanted[column] += (number for (number,) in found)
            continue
        commonest = archive.database.rows(
            f"""SELECT name FROM {by_record} JOIN {values} USING (value) WHERE name <> $blank
            GROUP BY name ORDER BY count(*) DESC, name LIMIT 12""",
            blank=BLANK,
        )
        cause = tr(
            "--where {given}: no record has that value. The commonest are {values}. Give --where "
            "once for each value that you want.",
            given=given,
            values=", ".join(shown(name) for (name,) in commonest),
        )
        raise TagloomError(cause)
    for column, numbers in wanted.items():
        yield f"FROM {column.tables[0]} WHERE value IN ({listed(numbers)})"


def filtered_dates(archive: Archive, question: Question) -> Dates:
    """The column that --since and --until are for."""
    form, names = question.date_format, [each.name for each in archive.about.columns]
    if question.filters.date:
        return Dates(archive, field_named(archive, question.filters.date, "--date"), form)
    by = (Column.named(archive, each, form) for each in question.by)
    fields = list(dict.fromkeys(each.field for each in by if each.part)) or date_fields(archive)
    if len(fields) != 1:
        cause = tr(
            "--since and --until need one column of dates. Name it with --date. It may be one of: "
            "{names}.",
            names=", ".join([names[each] for each in fields] or names[:50]) or tr("none"),
        )
        raise TagloomError(cause)
    return Dates(archive, fields[0], form)


def _by_dates(archive: Archive, question: Question) -> str:
    dates, (first, last) = filtered_dates(archive, question), _wanted_days(question)
    if first > last:
        raise TagloomError(tr("--since is later than --until. Change them over."))
    splits_a_year = first % 10_000 > 101 or last % 10_000 != 1231
    dates.check(needs_month=splits_a_year)
    if splits_a_year and dates.has_only_years():
        cause = tr("The column {name} holds only years. Give --since and --until as years too.")
        raise TagloomError(cause.format(name=dates.name))
    return f"FROM {dates.table} WHERE first >= {first} AND last <= {last}"


def undated_records(archive: Archive, question: Question) -> int:
    if not (question.filters.since or question.filters.until):
        return 0
    first, last = _wanted_days(question)
    return archive.about.records - int(
        archive.database.value(
            f"""SELECT count(*) FROM {filtered_dates(archive, question).table}
            WHERE first >= {first} AND last <= {last} OR last < {first} OR first > {last}"""
        )
    )


def _wanted_days(question: Question) -> tuple[int, int]:
    filters, form = question.filters, question.date_format
    first = _days(filters.since, "--since", form)[0] if filters.since else 0
    return first, _days(filters.until, "--until", form)[1] if filters.until else 99_991_231


def _days(given: str, option: str, form: str | None) -> tuple[int, int]:
    when = when_of(plain(given), None)
    if when is None or when.is_ambiguous:
        when = when_of(plain(given), form)
    if when is None or when.is_ambiguous:
        cause = tr("{option} {given}: write the date as 2022, 2022-03 or 2022-03-15.")
        raise TagloomError(cause.format(option=option, given=given))
    return when.days()
