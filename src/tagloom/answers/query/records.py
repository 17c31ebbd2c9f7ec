"""The records behind a count, with their spans and links."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from tagloom.answers.index.database import listed, one_of
from tagloom.answers.query.archive import Archive, Phrase
from tagloom.answers.query.columns import Amounts, with_amounts

_CONTEXT = 70  # characters on each side of an example's spans


@dataclass(frozen=True, slots=True)
class Mention:
    number: int
    start: int
    end: int
    label: str
    phrase: int | None  # None if the user dropped it
    is_denied: bool


@dataclass(frozen=True, slots=True)
class Excerpt:
    record: str
    parts: list[tuple[str, bool]]  # its text, and whether that stretch is marked

    @property
    def text(self) -> str:
        return "".join(f"[[{text}]]" if marked else text for text, marked in self.parts)


@dataclass(frozen=True)
class Record:
    number: int
    id: str
    text: str
    is_guessed: bool
    cells: dict[str, str] = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    links: list[tuple[Mention, str, Mention]] = field(default_factory=list)

    def excerpt(self, phrases: Collection[int]) -> Excerpt:
        """Around the first mention of each phrase, or else its opening."""
        own = (each for each in reversed(self.mentions) if not each.is_denied)
        firsts = {each.phrase: each for each in own if each.phrase in phrases}
        parts: list[tuple[str, bool]] = []
        done = 0
        for each in sorted(firsts.values(), key=lambda mention: mention.start):
            before = self.text[done : each.start]
            if len(before) > _CONTEXT * (2 if done else 1):
                before = f"{before[: _CONTEXT if done else 0]} … {before[-_CONTEXT:]}".lstrip()
            parts += [(before, False), (self.text[max(done, each.start) : each.end], True)]
            done = max(done, each.end)
        last = done + _CONTEXT * (1 if done else 3)
        parts.append((self.text[done:last].rstrip() + " …" * (last < len(self.text)), False))
        return Excerpt(self.id, [part for part in parts if part[0]])


def fetch(
    archive: Archive, numbers: Iterable[int], *, with_cells: bool = True
) -> dict[int, Record]:
    """In the order given."""
    rows, about, wanted = archive.database.rows, archive.about, list(dict.fromkeys(numbers))
    among = f"record IN ({listed(wanted)})"
    found = {
        row[0]: Record(*row)
        for row in rows(f"SELECT record, id, text, guessed FROM records WHERE {among}")
    }
    cells = rows(f"FROM cells WHERE {among} ORDER BY field") if with_cells else []
    for number, column, cell in cells:
        found[number].cells[about.columns[column].name] = cell
    mentions = {}
    for record, number, start, end, label, phrase, is_denied in rows(
        f"""SELECT record, mention, start, stop, label, phrase, denied
        FROM (FROM mentions WHERE {among}) LEFT JOIN members USING (wording) ORDER BY mention"""
    ):
        mentions[number] = Mention(number, start, end, about.labels[label], phrase, is_denied)
        found[record].mentions.append(mentions[number])
    for record, head, tail, relation in rows(f"FROM links WHERE {among} ORDER BY ALL"):
        found[record].links.append((mentions[head], about.relations[relation], mentions[tail]))
    return {number: found[number] for number in wanted}


def chosen_records(
    archive: Archive, amounts: Amounts | None, most: int, skip: int = 0
) -> list[Record]:
    """In the file's order or, where a column is added up, the largest first."""
    rows = archive.database.rows(
        f"""SELECT record FROM chosen {with_amounts(amounts)}
        ORDER BY amount DESC, record LIMIT {most} OFFSET {skip}"""
    )
    return list(fetch(archive, (number for (number,) in rows)).values())


def first_records(
    archive: Archive, phrases: Sequence[Phrase], most: int, among: str = "chosen"
) -> dict[int, list[int]]:
    """By a phrase's number. `among` is a table or a query that has `record`."""
    rows = archive.database.rows(
        f"""SELECT phrase, min(record, {most}) FROM hits SEMI JOIN {among} USING (record)
        WHERE mentions > 0 AND phrase IN ({one_of(p.number for p in phrases)})
        GROUP BY phrase"""
    )
    return defaultdict(list, rows)


def largest_records(amounts: Amounts, phrase: Phrase, most: int) -> list[int]:
    rows = amounts.archive.database.rows(
        f"""SELECT record FROM hits JOIN {amounts.table} USING (record)
        WHERE mentions > 0 AND phrase = {phrase.number} ORDER BY amount DESC, record LIMIT {most}"""
    )
    return [record for (record,) in rows]


def ids_of(archive: Archive, numbers: Iterable[int]) -> dict[int, str]:
    sql = "SELECT record, id FROM records WHERE record IN (SELECT unnest($numbers::INT[]))"
    return dict(archive.database.rows(sql, numbers=list(set(numbers))))
