"""Finds the past reports that are most like a new one, and what they say of causes and actions.

Reports are ranked by BM25, in which a term counts for more where the tagger marked it. A term of
the new text counts for more the more often the archive has it marked, so that text needs no tagger.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from tagloom.answers.index.cells import plain
from tagloom.answers.index.database import listed
from tagloom.answers.index.terms import terms_sql
from tagloom.answers.query.archive import Archive, Phrase
from tagloom.answers.query.question import How, Roles
from tagloom.answers.query.roles import has_chains, settled, steps_sql
from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr

MOST_CHARACTERS = 5_000
MOST_TERMS = 60  # of the new text. The rest say least, and would take longest to look up.


@dataclass(frozen=True)
class Weights:
    saturation: float = 1.2  # BM25's k1
    length: float = 0.75  # BM25's b
    marked: float = 2.0  # what a term's place in a span adds to its count in a report
    asked: float = 4.0  # what a term of the new text gains, if the archive always has it marked
    rarity: float = 1.0  # the power of a term's inverse frequency
    repeats: float = 0.5  # the power of its count in the new text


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


def matches(archive: Archive, text: str, most: int, weights: Weights = Weights()) -> list[Match]:
    """Among the chosen records, the likest first."""
    if not text.strip() or len(text) > MOST_CHARACTERS:
        cause = tr("Describe the new trouble in words, with at most {limit:,} characters.")
        raise TagloomError(cause.format(limit=MOST_CHARACTERS))
    database, records = archive.database, archive.about.records
    own = terms_sql("SELECT 0 AS record, $text AS plain, false AS marked")
    wanted = database.rows(
        f"""SELECT term, pow(ln(1 + ({records} - records + 0.5) / (records + 0.5)), {weights.rarity})
            * pow(repeats, {weights.repeats}) * (1 + {weights.asked} * marked / (records + 1)) AS weight
        FROM terms JOIN (SELECT term, count(*) AS repeats FROM ({own}) GROUP BY term) USING (term)
        ORDER BY weight DESC, term LIMIT {MOST_TERMS}""",
        text=plain(text).lower(),
    )
    if not wanted:
        return []
    usual = database.value(f"FROM {archive.table('SELECT sum(times) FROM terms')}") / records
    terms = {f"t{at}": term for at, (term, _) in enumerate(wanted)}
    database.put("wanted", {"term": "string", "weight": "float64"}, wanted)
    rows = database.rows(
        f"""SELECT record, round(sum(weight * counted / (counted + {weights.saturation})), 9) AS score
        FROM (
            SELECT record, term, (times + {weights.marked} * marked)
                / (1 + {weights.length} * (length / {usual} - 1)) AS counted
            FROM postings WHERE term IN ({", ".join(f"${each}" for each in terms)})
        ) JOIN wanted USING (term) SEMI JOIN chosen USING (record)
        GROUP BY record ORDER BY score DESC, record LIMIT {most}""",
        **terms,
    )
    return [Match(*row) for row in rows]


def leads(
    archive: Archive, found: list[Match], given: Roles, most: int
) -> Iterator[tuple[str, str | None, list[Lead]]]:
    """Each role, or each label if there are no roles: its name, the role, and its phrases.

    A phrase ranks by the reports in which it is linked, and then by the likeness of all that have it.
    """
    archive.database.put(
        "matched", {"record": "int32", "score": "float64"}, [(e.record, e.score) for e in found]
    )
    roles, labels = settled(archive, given), archive.about.labels
    among = f"record IN ({listed(each.record for each in found)})"
    named = {"cause": roles.cause, "action": roles.action} if has_chains(archive, roles) else {}
    parts = [(name, role) for role, name in named.items() if name] or [(e, None) for e in labels]
    for name, role in parts:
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
            FROM (SELECT record, phrase, min(how) AS how FROM ({" UNION ALL ".join(sources)}) GROUP BY ALL)
            JOIN matched USING (record)
            GROUP BY phrase ORDER BY linked DESC, round(sum(score), 6) DESC, phrase LIMIT {most}"""
        )
        phrases = archive.phrases(row[0] for row in rows)
        if rows:
            yield name, role, [Lead(phrases[number], *rest) for number, *rest in rows]
