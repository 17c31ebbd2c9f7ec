"""Phrases that belong together: by a relation, as a pair of labels, or in a chain.

Each kind has a table of `record`, the phrases `first`, `second` and `third`, and `how` they met.
A fact counts once in a record, in the surest way that it met there.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from tagloom.answers.query.archive import Archive, Phrase, named
from tagloom.answers.query.columns import Amounts, with_amounts
from tagloom.answers.query.question import FactFilter, How, Question, Roles
from tagloom.answers.query.roles import chains_sql, has_chains, linked_spans, settled
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr

MOST_IN_A_SENTENCE = 2_500  # pairs. A list of that many says nothing of any one.
_FIRST_RECORDS = 20_000  # which show the labels that meet most
_ORDER = """linked_total DESC, linked DESC, total DESC, inside + alone DESC, several + near DESC,
    first IS NULL OR third IS NULL, first, second, third"""


@dataclass(frozen=True)
class FactKind:
    shape: Literal["chain", "relation", "pair"]
    names: tuple[str, ...]  # of the roles' labels, the relation, or the two labels
    table: str
    hows: tuple[How, ...]

    @property
    def reference(self) -> str:
        return "chain" if self.shape == "chain" else f"{self.shape}:{','.join(self.names)}"

    @property
    def places(self) -> list[int]:
        """Which of the table's three phrases it has."""
        if self.shape == "chain":
            return [at for at, name in enumerate(self.names) if name or at == 1]
        return [0, 1]


@dataclass(frozen=True, slots=True)
class Fact:
    phrases: tuple[Phrase | None, ...]
    counts: Mapping[How, int]  # records
    total: float | None  # leaves out the records where it had several candidates
    examples: list[int]  # the records where it met most surely

    @property
    def records(self) -> int:
        return sum(self.counts.values())


def fact_kinds(archive: Archive, question: Question) -> Iterator[FactKind]:
    """The surest come first. Labels are paired unasked only where nothing links their spans."""
    if has_chain := has_chains(archive, roles := settled(archive, question.roles)):
        yield _chains(archive, roles)
    for name in archive.about.relations:
        if not (has_chain and name in (roles.cause, roles.trouble, roles.action)):
            yield _relation(archive, name)
    pairs = [_labels_in(archive, each) for each in question.pairs]
    if not (pairs or archive.about.relations or has_chain):
        pairs = meeting_labels(archive)[:1]
    yield from (_pair(archive, *each) for each in dict.fromkeys(pairs))


def _labels_in(archive: Archive, given: str) -> tuple[str, str]:
    labels = archive.about.labels
    for at in (at for at, mark in enumerate(given) if mark in ",，、"):
        first, second = (named(each, labels) for each in (given[:at], given[at + 1 :]))
        if first and second and first != second:
            return first, second
    cause = tr(
        "--pair {given}: name two different labels, with a comma between. The labels are: "
        "{labels}.",
        given=given,
        labels=", ".join(sorted(labels)[:50]),
    )
    raise TagloomError(cause)


def meeting_labels(archive: Archive) -> list[tuple[str, str]]:
    """Those that share most sentences are first."""
    table = archive.table(
        f"""SELECT labels, count(*) AS sentences FROM (
            SELECT list_sort(list(DISTINCT label)) AS labels FROM mentions
            WHERE record < {_FIRST_RECORDS} AND NOT denied GROUP BY record, sentence
        ) GROUP BY labels"""
    )
    met = Counter[tuple[str, str]]()
    for numbers, sentences in archive.database.rows(f"FROM {table}"):
        for pair in combinations(sorted(archive.about.labels[each] for each in numbers), 2):
            met[pair] += sentences
    return sorted(met, key=lambda pair: (-met[pair], pair))


def _chains(archive: Archive, roles: Roles) -> FactKind:
    names = (roles.cause or "", roles.trouble or "", roles.action or "")
    has_links = bool(archive.about.relations)
    is_near = any(n and n != roles.trouble and n not in archive.about.relations for n in names)
    hows = (How.LINKED,) * (has_links or not is_near) + (How.NEAR,) * is_near
    return FactKind("chain", names, archive.table(chains_sql(archive, roles)), hows)


def _relation(archive: Archive, name: str) -> FactKind:
    table = archive.table(
        f"""SELECT DISTINCT record, head_phrase AS first, tail_phrase AS second,
            NULL::INT AS third, {How.LINKED} AS how
        FROM {linked_spans(archive)} WHERE relation = {archive.about.relations.index(name)}"""
    )
    return FactKind("relation", (name,), table, (How.LINKED,))


def _pair(archive: Archive, first: str, second: str) -> FactKind:
    """A span that is linked to a partner, or nests with one, needs none that is merely near."""
    a, b = archive.label_number(first), archive.label_number(second)
    links = linked_spans(archive)
    table = archive.table(
        f"""WITH own AS MATERIALIZED (
            SELECT mention, record, sentence, start, stop, label, phrase FROM spans
            WHERE label IN ({a}, {b}) AND NOT denied
        ), sentences AS (
            SELECT record, sentence,
                count(*) FILTER (label = {a}) * count(*) FILTER (label = {b}) AS pairs
            FROM own GROUP BY ALL HAVING pairs BETWEEN 1 AND {MOST_IN_A_SENTENCE}
        ), met AS MATERIALIZED (
            SELECT record, x.mention AS x, y.mention AS y, x.phrase AS first, y.phrase AS second,
                CASE WHEN sign(x.start - y.start) * sign(x.stop - y.stop) <= 0 THEN {How.INSIDE}
                    WHEN pairs = 1 THEN {How.ALONE} ELSE {How.SEVERAL} END AS how
            FROM sentences JOIN (FROM own WHERE label = {a}) x USING (record, sentence)
            JOIN (FROM own WHERE label = {b}) y USING (record, sentence)
            UNION ALL SELECT record, head, tail, head_phrase, tail_phrase, {How.LINKED} FROM {links}
            WHERE head_label = {a} AND tail_label = {b}
            UNION ALL SELECT record, tail, head, tail_phrase, head_phrase, {How.LINKED} FROM {links}
            WHERE head_label = {b} AND tail_label = {a}
        ), taken AS (SELECT unnest([x, y]) FROM met WHERE how <= {How.INSIDE})
        SELECT record, first, second, NULL::INT AS third, min(how)::TINYINT AS how FROM met
        WHERE how <= {How.INSIDE} OR x NOT IN (FROM taken) AND y NOT IN (FROM taken) GROUP BY ALL"""
    )
    hows = (How.LINKED,) * bool(archive.about.relations) + (How.INSIDE, How.ALONE, How.SEVERAL)
    return FactKind("pair", (first, second), table, hows)


def facts_of(archive: Archive, kind: FactKind, amounts: Amounts | None, most: int) -> list[Fact]:
    """Among the chosen records. Where the filters name phrases, a fact must have one of them.

    They rank by their linked records, and then by those where they had no other candidate.
    Where a column is added up, those records' totals decide.
    """
    counts = ", ".join(f"count(*) FILTER (how = {how}) AS {how.name}" for how in How)
    own = f"{kind.table} SEMI JOIN chosen USING (record)"
    has_asked = "first IN (FROM asked) OR second IN (FROM asked) OR third IN (FROM asked)"
    if archive.database.value("SELECT count(*) FROM asked") and archive.database.rows(
        f"SELECT 1 FROM {own} WHERE {has_asked} LIMIT 1"
    ):
        own = f"(FROM {own} WHERE {has_asked})"
    rows = archive.database.rows(
        f"""WITH best AS (
            SELECT first, second, third, {counts},
                round(fsum(amount) FILTER (how = {How.LINKED}), 6) AS linked_total,
                round(fsum(amount) FILTER (how <> {How.SEVERAL}), 6) AS total
            FROM {own} {with_amounts(amounts)} GROUP BY first, second, third
            ORDER BY {_ORDER} LIMIT {most}
        )
        FROM (
            SELECT l.*, arg_min(record, (how, record), 3) FROM best l JOIN (FROM {own}) f
                ON l.second = f.second AND l.first IS NOT DISTINCT FROM f.first
                AND l.third IS NOT DISTINCT FROM f.third
            GROUP BY ALL
        ) ORDER BY {_ORDER}"""
    )
    phrases = archive.phrases(number for row in rows for number in row[:3])
    return [
        Fact(
            tuple(phrases.get(row[at]) for at in kind.places),
            {how: row[3 + how] for how in kind.hows},
            *row[-2:],
        )
        for row in rows
    ]


def records_with_fact(archive: Archive, roles: Roles, wanted: FactFilter) -> str:
    """The end of a query: its FROM and WHERE."""
    shape, _, names = wanted.kind.partition(":")
    if shape == "pair":
        kind = _pair(archive, *_labels_in(archive, names))
    elif shape == "relation" and names in archive.about.relations:
        kind = _relation(archive, names)
    else:
        kind = _chains(archive, settled(archive, roles))
    conditions = [
        f"{('first', 'second', 'third')[at]} "
        + (f"= {archive.referred_to(reference).number}" if reference else "IS NULL")
        for at, reference in zip(kind.places, wanted.phrases, strict=False)
    ]
    conditions += [] if wanted.how is None else [f"how = {wanted.how}"]
    return f"FROM {kind.table} WHERE {' AND '.join(conditions) or 'true'}"
