"""One question's answer. The terminal, the workbook, the page and the explorer all read this."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from tagloom.answers.query import counts, findings
from tagloom.answers.query.archive import Archive, Phrase
from tagloom.answers.query.columns import Amounts, Column, field_named, usual_columns
from tagloom.answers.query.counts import LabelCounts, Row, Value
from tagloom.answers.query.facts import Fact, FactKind, fact_kinds, facts_of
from tagloom.answers.query.findings import Finding
from tagloom.answers.query.question import Question
from tagloom.answers.query.selection import select, undated_records

MOST_FINDINGS = 1_000  # for one column
MOST_VALUES = 10_000  # that are listed. All are compared.
_LEADING_LABELS = 3


@dataclass(frozen=True, slots=True)
class Point:
    value: Value
    having: int  # records with the phrase

    @property
    def share(self) -> float:
        return self.having / self.value.records if self.value.records else 0.0


class Answer:
    """An archive answers one question at a time: the next `Answer` takes over this one's tables."""

    def __init__(self, archive: Archive, question: Question) -> None:
        self.archive, self.question, self.top = archive, question, question.top
        archive.tidy()
        named = (Column.named(archive, each, question.date_format) for each in question.by)
        self.columns = list(dict.fromkeys(named)) or usual_columns(archive, question.date_format)
        total = question.total
        self.amounts = Amounts(archive, field_named(archive, total, "--sum")) if total else None
        self.records = select(archive, question)
        counts.count_phrases(archive, self.amounts)
        self._values: dict[Column, list[Value]] = {}

    @cached_property
    def labels(self) -> dict[str, LabelCounts]:
        return counts.label_counts(self.archive)

    @cached_property
    def total(self) -> float:
        """Of the column that is added up, over the chosen records."""
        if self.amounts is None:
            return 0.0
        own = f"{self.amounts.table} SEMI JOIN chosen USING (record)"
        sql = f"SELECT round(fsum(amount), 6) FROM {own}"
        return float(self.archive.database.value(sql) or 0.0)

    @cached_property
    def undated(self) -> int:
        """Records that a filter on dates can neither take nor rule out."""
        return undated_records(self.archive, self.question)

    @cached_property
    def copies(self) -> int:
        """Chosen records whose text an earlier one of them has."""
        table = self.archive.chosen_table(
            "SELECT count(*) - count(DISTINCT original) FROM copies SEMI JOIN chosen USING (record)"
        )
        return int(self.archive.database.value(f"FROM {table}"))

    def rows(self, label: str, most: int, skip: int = 0, *, denied_too: bool = False) -> list[Row]:
        where = f"label = {self.archive.label_number(label)}" + " AND records > 0" * (
            not denied_too
        )
        return counts.phrase_rows(self.archive, where, most, skip)

    def largest(self, most: int) -> list[Row]:
        """For each of the commonest labels, the phrases whose records add up to most."""
        own = (row for label in [*self.labels][:_LEADING_LABELS] for row in self.rows(label, most))
        return [row for row in own if (row.total or 0) > 0 and self.total > 0]

    def denied(self, most: int) -> tuple[int, list[Row]]:
        """How many mentions are denied, and the phrases that are denied in most records."""
        mentions = self.archive.database.value("SELECT coalesce(sum(denied), 0) FROM hits")
        order = "denied DESC, phrase"
        return mentions, counts.phrase_rows(self.archive, "denied > 0", most, order=order)

    def other_forms(self, phrases: Iterable[Phrase], most: int) -> dict[int, list[tuple[str, int]]]:
        """By a phrase's number: its wordings but its name, with their mentions."""
        phrases = list(phrases)
        found = counts.spellings(self.archive, phrases, most + 1)
        return {p.number: [e for e in found[p.number] if e[0] != p.name][:most] for p in phrases}

    def values(self, column: Column) -> list[Value]:
        if column not in self._values:
            self._values[column] = counts.values_of(column, MOST_VALUES)
        return self._values[column]

    def points(self, column: Column, phrases: Iterable[Phrase]) -> dict[Phrase, list[Point]]:
        """Each phrase's records at each value that is not blank."""
        phrases = list(phrases)
        having = counts.records_by_value(column, phrases)
        values = [each for each in self.values(column) if each.name]
        return {p: [Point(v, having.get((p.number, v.number), 0)) for v in values] for p in phrases}

    def spread(self, column: Column) -> list[Point]:
        """The chosen records' share of each value, where the filters ask for phrases or words."""
        having = {each.number: each.records for each in self.values(column)}
        values = counts.values_of(column, MOST_VALUES, among="base")
        return [Point(each, having.get(each.number, 0)) for each in values if each.name]

    @cached_property
    def findings(self) -> dict[Column | None, list[Finding]]:
        """By column. Under None, the chosen records are compared with the archive's others."""
        found: dict[Column | None, list[Finding]] = {}
        if 0 < self.records < self.archive.about.records:
            found[None] = findings.among_the_chosen(self.archive, self.records, MOST_FINDINGS)
        for column in self.columns if self.labels else ():
            if sum(bool(each.name and each.records) for each in self.values(column)) < 2:
                continue
            if column.part:
                found[column] = findings.changing(column, self.values(column), MOST_FINDINGS)
            else:
                found[column] = findings.standing_out(column, MOST_FINDINGS)
        return found

    @cached_property
    def fact_kinds(self) -> list[FactKind]:
        return list(fact_kinds(self.archive, self.question))

    def facts(self, kind: FactKind, most: int) -> list[Fact]:
        return facts_of(self.archive, kind, self.amounts, most)
