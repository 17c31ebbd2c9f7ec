"""Finds the past reports that are most like a new one, and what they say of causes and actions.

Likeness is the cosine of two texts' terms. A term weighs more if it is rare, and if the archive
mostly has it inside spans. So the tagger's knowledge counts, though the new text is not tagged.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from tagloom.answers.index.cells import plain
from tagloom.answers.index.database import Database, listed
from tagloom.answers.index.terms import terms_sql
from tagloom.answers.query.archive import Archive, Phrase
from tagloom.answers.query.question import How, Roles
from tagloom.answers.query.roles import has_chains, settled, steps_sql
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr

MOST_CHARACTERS = 5_000
_CANDIDATES = 300  # that the postings offer, and that are then compared in full
_MOST_POSTINGS = 2_000_000  # The terms that would go past this say least for their cost.
# These were chosen on the dev queries of benchmarks/answers/similar.py.
_RARITY, _MARKED = 0.4, 4
_NEIGHBOURS = 10
_WEIGHT = f"""pow(ln(1 + (sampled - records + 0.5) / (records + 0.5)), {_RARITY})
    * (1 + {_MARKED} * marked / (records + 1))"""


@dataclass(frozen=True, slots=True)
class Match:
    record: int
    score: float


@dataclass(frozen=True, slots=True)
class Lead:
    """A phrase that the similar reports have."""

    phrase: Phrase
    records: list[int]
    linked: int  # of those, where a relation ties it to a trouble


def matches(archive: Archive, text: str, most: int) -> list[Match]:
    """Among the chosen records, the likest first."""
    if not text.strip() or len(text) > MOST_CHARACTERS:
        cause = tr("Describe the new trouble in words, with at most {limit:,} characters.")
        raise TagloomError(cause.format(limit=MOST_CHARACTERS))
    weights = archive.table(
        f"""SELECT term, postings, {_WEIGHT} AS weight
        FROM terms, (SELECT records AS sampled FROM terms WHERE term = '')"""
    )
    wanted = plain(text).lower()
    if not (candidates := _candidates(archive.database, weights, wanted)):
        return []
    vectors = _vectors(archive.database, weights, wanted, candidates)
    likeness = (vectors @ vectors.T).toarray()
    scores, between = likeness[0, 1:], likeness[1:, 1:]
    # A report gains if those most like it are like the new one too. It is then a typical case, and
    # no chance match of a few words.
    np.fill_diagonal(between, 0)
    between *= between >= np.sort(between)[:, [-min(_NEIGHBOURS, len(between))]]
    typical = between @ scores / (between.sum(1) + 1)
    scores = (scores + typical * (1 - scores)).round(9)
    return [Match(candidates[at], scores[at]) for at in np.argsort(-scores, kind="stable")[:most]]


def _candidates(database: Database, weights: str, text: str) -> list[int]:
    """In the file's order. Of records with the same text, only the first is offered."""
    own = terms_sql("SELECT 0 AS record, false AS marked, $text AS plain", with_kanji=False)
    wanted = database.rows(
        f"""SELECT term, weight FROM {weights} SEMI JOIN ({own}) USING (term) WHERE postings > 0
        QUALIFY sum(postings) OVER (ORDER BY postings / weight ** 4, term) - postings
            < {_MOST_POSTINGS}""",
        text=text,
    )
    database.put("wanted", {"term": "string", "own": "float64"}, wanted)
    terms = {f"t{at}": term for at, (term, _) in enumerate(wanted)}
    rows = database.rows(
        f"""WITH scored AS (SELECT record, round(sum(weight * own * own), 6) AS score FROM (
            FROM postings WHERE term IN ({", ".join(f"${each}" for each in terms) or "NULL"})
        ) JOIN wanted USING (term) SEMI JOIN chosen USING (record) GROUP BY record)
        SELECT min(record) AS first FROM scored LEFT JOIN copies USING (record)
        GROUP BY coalesce(original, record) ORDER BY max(score) DESC, first LIMIT {_CANDIDATES}""",
        **terms,
    )
    return sorted(record for (record,) in rows)


def _vectors(database: Database, weights: str, text: str, records: list[int]) -> Any:
    """A sparse row of length 1 for the text, and then one for each record."""
    among = f"record IN ({listed(records)})"
    texts = f"""SELECT -1 AS record, false AS marked, $text AS plain
        UNION ALL SELECT record, false, left(plain, {4 * MOST_CHARACTERS}) FROM records
        WHERE {among}"""
    cells = database.run(
        f"""SELECT record, dense_rank() OVER (ORDER BY term) AS place,
            value / sqrt(sum(value * value) OVER (PARTITION BY record)) AS value
        FROM (
            SELECT record, term, sqrt(count(*)) * any_value(weight) AS value
            FROM ({terms_sql(texts, with_kanji=True)}) JOIN {weights} USING (term)
            GROUP BY record, term
        )""",
        text=text,
    ).fetchnumpy()
    rows = np.searchsorted([-1, *records], cells["record"])
    shape = len(records) + 1, cells["place"].max() + 1
    return csr_array((cells["value"], (rows, cells["place"])), shape)


def leads(
    archive: Archive, found: list[Match], given: Roles, most: int
) -> Iterator[tuple[str, str | None, list[Lead]]]:
    """Each role, or each label if there are no roles: its name, the role, and its phrases.

    A phrase ranks by the reports that link it, and then by the likeness of all that have it.
    """
    archive.database.put(
        "matched", {"record": "int32", "score": "float64"}, [(e.record, e.score) for e in found]
    )
    roles, labels = settled(archive, given), archive.about.labels
    among = f"record IN ({listed(each.record for each in found)})"
    named = {"cause": roles.cause, "action": roles.action} if has_chains(archive, roles) else {}
    parts: list[tuple[str, str | None]] = [(name, role) for role, name in named.items() if name]
    for name, role in parts or [(each, None) for each in labels]:
        sources = []
        if role:
            steps = archive.table(steps_sql(archive, name, roles.trouble))
            sources.append(f"SELECT record, step_phrase AS phrase, how FROM {steps} WHERE {among}")
        if name in labels and (role is None or name != roles.trouble):
            sources.append(
                f"""SELECT record, phrase, {How.NEAR} AS how FROM found
                WHERE {among} AND mentions > 0 AND label = {labels.index(name)}"""
            )
        rows = archive.database.rows(
            f"""SELECT phrase, list(record ORDER BY score DESC, record),
                count(*) FILTER (how = {How.LINKED}) AS linked
            FROM (
                SELECT record, phrase, min(how) AS how FROM ({" UNION ALL ".join(sources)})
                GROUP BY ALL
            ) JOIN matched USING (record)
            GROUP BY phrase ORDER BY linked DESC, round(sum(score), 6) DESC, phrase LIMIT {most}"""
        )
        phrases = archive.phrases(row[0] for row in rows)
        if rows:
            yield name, role, [Lead(phrases[number], *rest) for number, *rest in rows]
