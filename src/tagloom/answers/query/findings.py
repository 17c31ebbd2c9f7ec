"""What stands out: at a column's value, in the latest periods, or among the chosen records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from tagloom.answers.index.database import one_of
from tagloom.answers.query.archive import Archive, Phrase
from tagloom.answers.query.columns import Column
from tagloom.answers.query.counts import Value, records_by_value, sizes_table
from tagloom.answers.query.significance import Numbers, chance_of, discoveries, strength_of

LEAST_RECORDS = 5  # with the phrase, on the side where it is commoner
LEAST_RATIO = 1.25  # In a large archive, a difference can be sure and yet too small to matter.
# A test's weight follows its phrase's records, since rare phrases are many and can show little.
# Above this share of all records, a phrase needs no more help.
_COMMON = 0.02
_GROWTH = 1.5  # The latest 1, 2, 3, 4, 6, 9... periods are compared with those before.
# A change is news if it came in the last few periods, or in this share of them all.
_ALWAYS_RECENT, _RECENT = 3, 0.4
_STILL_SHOWN = 0.4  # of a change

Direction = Literal["above", "rising", "falling"]


@dataclass(frozen=True, slots=True)
class Side:
    name: str  # a value, or the first period
    last: str  # the last period
    having: int  # records with the phrase
    records: int

    @property
    def share(self) -> float:
        return self.having / self.records


@dataclass(frozen=True, slots=True)
class Finding:
    phrase: Phrase
    column: Column | None  # None where the chosen records are compared with all others
    direction: Direction
    here: Side  # the value, or the latest periods
    rest: Side
    copies: int = 0  # the most records with the phrase that have one and the same text

    @property
    def commoner(self) -> Side:
        """The side whose records show the phrase."""
        return self.rest if self.direction == "falling" else self.here


@dataclass(frozen=True)
class _Tests:
    """Arrays with an item for each test. A `part` is a value's number, or a cut's."""

    phrase: Any
    part: Any
    inside: Numbers
    size: Numbers
    whole: Numbers
    weight: Numbers

    def found(self, records: int) -> list[int]:
        """The place of each test that passes, the strongest first."""
        chances = chance_of(self.inside, self.size, self.whole, records)
        passing = np.flatnonzero(discoveries(chances, self.weight))
        inside, size = self.inside[passing], self.size[passing]
        # Half a record keeps a phrase that is nowhere else from seeming endlessly rare there.
        expected = size * (self.whole[passing] - inside + 0.5) / (records - size)
        strengths = strength_of(inside, expected)
        order = np.lexsort((self.part[passing], self.phrase[passing], -strengths))
        return [passing[at] for at in order if inside[at] >= LEAST_RATIO * expected[at]]


def _tests(archive: Archive, wholes: str, crossed: str, parts: str, records: int) -> _Tests:
    """The queries give each `phrase` its `whole`; each `phrase` and `part` their `inside`; and
    each `part` its `size`, and its `share` of the weight.
    """
    arrays = archive.database.run(
        f"""WITH weights AS (
            SELECT phrase, whole, least(whole, {max(LEAST_RECORDS, _COMMON * records)}) AS own,
                own / sum(own) OVER () AS weight
            FROM ({wholes}) ANTI JOIN asked USING (phrase) WHERE whole >= {LEAST_RECORDS}
        )
        SELECT phrase, part, inside::DOUBLE, size::DOUBLE, whole::DOUBLE, (weight * share)::DOUBLE
        FROM ({crossed}) JOIN ({parts}) USING (part) JOIN weights USING (phrase)
        WHERE inside >= {LEAST_RECORDS} AND inside::DOUBLE * {records} > size::DOUBLE * whole"""
    ).fetchnumpy()
    return _Tests(*map(np.asarray, arrays.values()))


def _crossed(column: Column, steps: str) -> str:
    """A query for each `phrase`, `step` and `inside`. `steps` puts each `value` in a `step`."""
    return f"""SELECT phrase, step, count(*) AS inside
        FROM hits JOIN (SELECT record, step FROM {column.tables[0]} JOIN ({steps}) USING (value))
            USING (record)
        WHERE mentions > 0
            AND phrase IN (SELECT phrase FROM counted WHERE records >= {LEAST_RECORDS})
        GROUP BY phrase, step"""


def _filled(column: Column) -> str:
    """A query for each `phrase` and its `whole`: its records, less those whose value is blank."""
    return f"""SELECT phrase, records - coalesce(blanks, 0) AS whole FROM counted LEFT JOIN (
        SELECT phrase, count(*) AS blanks FROM hits
        SEMI JOIN (FROM {column.tables[0]} WHERE value = -1) USING (record)
        WHERE mentions > 0 GROUP BY phrase
    ) USING (phrase)"""


def _findings(
    archive: Archive, tests: _Tests, records: int, column: Column | None, most: int
) -> list[tuple[int, Finding]]:
    """Each with its part. The sides have no names yet.

    Every phrase's strongest comes before any second one, so that one phrase cannot fill a list.
    """
    found = tests.found(records)
    strongest = {tests.phrase[at]: at for at in reversed(found)}
    found = sorted(found, key=lambda at: strongest[tests.phrase[at]] != at)[:most]
    phrases = archive.phrases(tests.phrase[at] for at in found)
    return [
        (
            int(tests.part[at]),
            Finding(
                phrases[tests.phrase[at]],
                column,
                "above",
                Side("", "", inside, size),
                Side("", "", whole - inside, records - size),
            ),
        )
        for at in found
        for inside, size, whole in [map(int, (tests.inside[at], tests.size[at], tests.whole[at]))]
    ]


def standing_out(column: Column, most: int) -> list[Finding]:
    """Phrases that are commoner at one value than at the others. Blanks are on neither side."""
    archive, values = column.archive, column.tables[1]
    sizes = f"FROM {sizes_table(column)} WHERE value <> -1"
    if not (records := archive.database.value(f"SELECT sum(records) {sizes}")):
        return []
    steps = f"SELECT value, value AS step {sizes} AND records >= {LEAST_RECORDS}"
    tests = _tests(
        archive,
        _filled(column),
        f"SELECT phrase, step AS part, inside FROM ({_crossed(column, steps)})",
        f"SELECT value AS part, records AS size, records / {records} AS share {sizes}",
        records,
    )
    found = _findings(archive, tests, records, column, most)
    sql = f"SELECT value, name FROM {values} WHERE value IN (SELECT unnest($parts::INT[]))"
    names = dict(archive.database.rows(sql, parts=[part for part, _ in found]))
    return [replace(each, here=replace(each.here, name=names[part])) for part, each in found]


def changing(column: Column, values: Sequence[Value], most: int) -> list[Finding]:
    """Phrases whose share of the latest periods differs from their share of those before."""
    archive, periods = column.archive, [each for each in values if each.name and each.records]
    records, cuts, latest = sum(each.records for each in periods), [], 1
    full = [at for at, each in enumerate(periods) if not each.is_thin]
    full = full if full[1:] else [*range(len(periods))]
    while latest < len(full) and latest <= max(_ALWAYS_RECENT, _RECENT * len(full)):
        cuts.append(full[-latest])
        latest = max(latest + 1, int(latest * _GROWTH))
    # A part is the periods from a cut on or, where its number is negative, those before the cut.
    sides = {cut: periods[cut:] for cut in cuts} | {-cut: periods[:cut] for cut in cuts}
    if not sides:
        return []
    # Periods between two cuts are on the same side of every cut, so they are counted together.
    steps = [
        (each.number, max((cut for cut in cuts if cut <= at), default=0))
        for at, each in enumerate(periods)
    ]
    sizes = [(part, sum(each.records for each in own)) for part, own in sides.items()]
    archive.database.put("steps", {"value": "int32", "step": "int32"}, steps)
    archive.database.put("sides", {"part": "int32", "size": "int64"}, sizes)
    tests = _tests(
        archive,
        _filled(column),
        f"""SELECT phrase, part, sum(inside) AS inside FROM ({_crossed(column, "FROM steps")})
        CROSS JOIN sides WHERE (step >= abs(part)) = (part > 0) GROUP BY phrase, part""",
        f"SELECT part, size, 1 / {len(sides)} AS share FROM sides",
        records,
    )
    found: dict[Phrase, Finding] = {}
    passing = _findings(archive, tests, records, column, most * len(sides))
    having = records_by_value(column, (each.phrase for _, each in passing))
    # Only a phrase's strongest cut in each direction is judged, as that is where it changed.
    strongest = {(each.phrase, part > 0): part for part, each in reversed(passing)}
    for part, each in passing:
        if strongest[each.phrase, part > 0] != part:
            continue
        late, early = (each.here, each.rest) if part > 0 else (each.rest, each.here)
        own = periods[abs(part) :]
        # A spike that has passed is no rise, so the last third of the periods must bear it out.
        own_full = [at for at in full if at >= abs(part)]
        last = periods[own_full[2 * len(own_full) // 3] :]
        lately = sum(having.get((each.phrase.number, period.number), 0) for period in last)
        change = lately / sum(period.records for period in last) - early.share
        if change / (late.share - early.share) >= _STILL_SHOWN:
            found.setdefault(
                each.phrase,
                replace(
                    each,
                    direction="rising" if part > 0 else "falling",
                    here=replace(late, name=own[0].name, last=own[-1].name),
                    rest=replace(early, name=periods[0].name, last=periods[abs(part) - 1].name),
                ),
            )
    return sorted(found.values(), key=lambda each: each.direction != "rising")[:most]


def among_the_chosen(archive: Archive, chosen: int, most: int) -> list[Finding]:
    """Phrases that are commoner in the chosen records than in the archive's others."""
    records = archive.about.records
    everywhere = archive.table(
        "SELECT phrase, count(*) AS whole FROM found WHERE mentions > 0 GROUP BY phrase"
    )
    tests = _tests(
        archive,
        f"FROM {everywhere}",
        "SELECT phrase, 0 AS part, records AS inside FROM counted",
        f"SELECT 0 AS part, {chosen} AS size, 1 AS share",
        records,
    )
    return [each for _, each in _findings(archive, tests, records, None, most)]


def with_copies(archive: Archive, found: Sequence[Finding]) -> list[Finding]:
    """One event may have many records, as an accident has one for each victim."""
    wanted = one_of(each.phrase.number for each in found)
    copies = dict(
        archive.database.rows(
            f"""SELECT phrase, max(records) FROM (
                SELECT phrase, count(*) AS records FROM hits JOIN copies USING (record)
                WHERE mentions > 0 AND phrase IN ({wanted})
                GROUP BY phrase, original
            ) GROUP BY phrase"""
        )
    )
    return [replace(each, copies=copies.get(each.phrase.number, 0)) for each in found]
