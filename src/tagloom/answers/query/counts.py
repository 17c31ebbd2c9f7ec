"""Counts of phrases in the chosen records: in all, and by a column."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from tagloom.answers.index.database import listed, one_of
from tagloom.answers.query.archive import Archive, Phrase
from tagloom.answers.query.columns import BLANK, Amounts, Column, periods_between, with_amounts

# A period is thin if it has fewer records than this, or than this part of a usual period's.
# In a small archive, it must also have under half of a usual period's.
_LEAST_IN_A_PERIOD, _PART_OF_USUAL = 20, 0.2


@dataclass(frozen=True, slots=True)
class Row:
    phrase: Phrase
    records: int
    mentions: int
    denied: int  # records, which are not among the others unless they also affirm it
    total: float | None  # of the column that is added up, over its records
    largest: float | None  # of one record


@dataclass(frozen=True, slots=True)
class LabelCounts:
    mentions: int
    phrases: int
    once: int  # phrases that have one mention


@dataclass(frozen=True, slots=True)
class Value:
    """One value of a column, or one period."""

    number: int | None  # None for a period that has no record
    name: str
    records: int
    is_thin: bool = False


def count_phrases(archive: Archive, amounts: Amounts | None) -> None:
    """Makes the table `counted`, which the functions below read."""
    table = archive.chosen_table(
        f"""SELECT phrase, label, count(*) FILTER (mentions > 0) AS records,
            sum(mentions)::BIGINT AS mentions, count(*) FILTER (denied > 0) AS denied,
            round(fsum(amount) FILTER (mentions > 0), 6) AS total,
            max(amount) FILTER (mentions > 0) AS largest
        FROM hits {with_amounts(amounts)} GROUP BY phrase, label"""
    )
    archive.database.run(f"CREATE OR REPLACE VIEW counted AS FROM {table}")


# By records and not mentions, so that one long report cannot lead.
ORDER = "total DESC NULLS LAST, records DESC, mentions DESC, denied DESC, phrase"


def label_counts(archive: Archive) -> dict[str, LabelCounts]:
    """The commonest label is first."""
    rows = archive.database.rows(
        """SELECT name, sum(mentions)::BIGINT, count(*), count(*) FILTER (mentions = 1)
        FROM counted JOIN labels USING (label) GROUP BY name ORDER BY sum(records) DESC, name"""
    )
    return {name: LabelCounts(*counts) for name, *counts in rows}


def records_with_label(archive: Archive, label: str) -> int:
    sql = "SELECT count(DISTINCT record) FROM hits WHERE mentions > 0 AND label = $label"
    return int(archive.database.value(sql, label=archive.label_number(label)))


def phrase_rows(
    archive: Archive, where: str, most: int, skip: int = 0, order: str = ORDER
) -> list[Row]:
    """`where` is a condition on `counted`."""
    rows = archive.database.rows(
        f"""SELECT phrase, records, mentions, denied, total, largest FROM counted WHERE {where}
        ORDER BY {order} LIMIT {most} OFFSET {skip}"""
    )
    phrases = archive.phrases(row[0] for row in rows)
    return [Row(phrases[number], *counts) for number, *counts in rows]


def spellings(
    archive: Archive, phrases: Iterable[Phrase], most: int
) -> dict[int, list[tuple[str, int]]]:
    """The commonest wordings of each phrase in the chosen records, and their mentions."""
    rows = archive.database.rows(
        f"""SELECT phrase, spelling, sum(times) AS times FROM (
            SELECT phrase, wording, count(*) AS times FROM spans SEMI JOIN chosen USING (record)
            WHERE NOT denied AND phrase IN ({one_of(p.number for p in phrases)})
            GROUP BY ALL
        ) JOIN wordings USING (wording) GROUP BY phrase, spelling
        QUALIFY row_number() OVER (PARTITION BY phrase ORDER BY sum(times) DESC, spelling) <= {most}
        ORDER BY times DESC, spelling"""
    )
    found = defaultdict(list)
    for phrase, spelling, times in rows:
        found[phrase].append((spelling, times))
    return found


def sizes_table(column: Column, among: str = "chosen") -> str:
    """Each `value`, and its `records`."""
    return column.archive.chosen_table(
        f"""SELECT value, count(*) AS records FROM {column.tables[0]}
        SEMI JOIN {among} USING (record) GROUP BY value"""
    )


def values_of(column: Column, most: int, among: str = "chosen") -> list[Value]:
    """Every period in order, or the values with most records. Any blank is last."""
    rows = column.archive.database.rows(
        f"""SELECT value, name, records FROM {sizes_table(column, among)}
        JOIN {column.tables[1]} USING (value) ORDER BY value = -1, records DESC, name
        {"" if column.part else f"LIMIT {most}"}"""
    )
    if column.part is None or not (dated := {r[1]: r for r in rows if r[1] != BLANK}):
        return [Value(*row) for row in rows]
    usual = median(row[2] for row in dated.values())
    least = min(usual / 2, max(_LEAST_IN_A_PERIOD, _PART_OF_USUAL * usual))
    periods = (dated.get(p, (None, p, 0)) for p in periods_between(min(dated), max(dated)))
    return [
        *(Value(n, name, size, 0 < size < least) for n, name, size in periods),
        *(Value(*row) for row in rows if row[1] == BLANK),
    ]


def value_count(column: Column) -> int:
    return int(column.archive.database.value(f"SELECT count(*) FROM {sizes_table(column)}"))


def records_by_value(
    column: Column, phrases: Iterable[Phrase]
) -> dict[tuple[int, int | None], int]:
    """By a phrase's number and a value's."""
    rows = column.archive.database.rows(
        f"""SELECT phrase, value, count(*) FROM hits JOIN {column.tables[0]} USING (record)
        WHERE mentions > 0 AND phrase IN ({one_of(p.number for p in phrases)})
        GROUP BY ALL"""
    )
    return {(phrase, value): count for phrase, value, count in rows}


def commonest_by_value(
    column: Column, values: Sequence[Value], most: int
) -> dict[tuple[str, int | None], list[tuple[Phrase, int]]]:
    """By a label and a value's number: the commonest phrases, with their records."""
    archive = column.archive
    wanted = listed(each.number for each in values if each.number is not None)
    rows = archive.database.rows(
        f"""SELECT value, arg_min((phrase, records), (-records, -mentions, phrase), {most})
        FROM (
            SELECT value, label, phrase, count(*) AS records, sum(mentions) AS mentions
            FROM hits JOIN {column.tables[0]} USING (record)
            WHERE mentions > 0 AND value IN ({wanted}) GROUP BY ALL
        ) GROUP BY value, label"""
    )
    phrases = archive.phrases(number for _, leading in rows for number, _ in leading)
    return {
        (phrases[leading[0][0]].label, value): [(phrases[n], records) for n, records in leading]
        for value, leading in rows
    }


def whole_cross_table(
    column: Column, amounts: Amounts | None, values: Sequence[Value], most: int
) -> list[tuple[Any, ...]]:
    """A value's number, a label, a phrase, and its records, mentions and total.

    A phrase is listed for all its values or for none, so that a missing row means none. Phrases
    that would take it past `most` rows are pooled as None, and so are values beyond those given.
    """
    archive, wanted = column.archive, one_of(e.number for e in values if e.number is not None)
    rows = archive.database.rows(
        f"""WITH own AS MATERIALIZED (
            SELECT record, phrase, label, mentions,
                CASE WHEN value IN ({wanted}) THEN value END AS value
            FROM hits JOIN {column.tables[0]} USING (record) WHERE mentions > 0
        ), kept AS (
            SELECT phrase AS kept FROM (
                SELECT *, row_number() OVER (PARTITION BY label ORDER BY {ORDER}) AS place
                FROM counted
            ) JOIN (SELECT phrase, count(*) AS size FROM (SELECT DISTINCT phrase, value FROM own)
            GROUP BY ALL)
            USING (phrase) QUALIFY sum(size) OVER (ORDER BY place, label) <= {most}
        )
        SELECT value, label, kept, count(*) AS records, sum(mentions) AS mentions,
            round(fsum(amount), 6)
        FROM (
            SELECT value, label, kept, record, sum(mentions) AS mentions
            FROM own LEFT JOIN kept ON kept = phrase GROUP BY ALL
        ) {with_amounts(amounts)} GROUP BY value, label, kept
        ORDER BY label, kept IS NULL, records DESC, mentions DESC, kept"""
    )
    phrases, places = (
        archive.phrases(r[2] for r in rows),
        {e.number: n for n, e in enumerate(values)},
    )
    rows.sort(key=lambda row: len(values) if row[0] is None else places[row[0]])
    return [(v, archive.about.labels[label], phrases.get(p), *rest) for v, label, p, *rest in rows]
