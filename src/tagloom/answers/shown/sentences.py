"""An answer's findings, figures and headings, in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from tagloom.answers.query.answer import Answer
from tagloom.answers.query.archive import Phrase
from tagloom.answers.query.columns import Column
from tagloom.answers.query.counts import Row
from tagloom.answers.query.facts import Fact, FactKind
from tagloom.answers.query.findings import Finding, Side, with_copies
from tagloom.answers.query.question import Filters, How
from tagloom.answers.query.similar import Lead
from tagloom.core.prose import sentences
from tagloom.core.translation import marked, tr, trn

HOW_TITLES = {
    How.LINKED: marked("Linked"),
    How.INSIDE: marked("Inside"),
    How.ALONE: marked("Only two"),
    How.SEVERAL: marked("Several"),
    How.NEAR: marked("Same record"),
}
ROLE_TITLES = {"cause": marked("Cause"), "trouble": marked("Trouble"), "action": marked("Action")}


def percent(share: float) -> str:
    """A share that is not nothing never reads as 0.0%."""
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def amount(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 1000 or value == round(value) else f"{value:,.2f}"


def value_name(name: str) -> str:
    return name or tr("(blank)")


def phrase_name(phrase: Phrase) -> str:
    return tr("“{name}” ({label})", name=phrase.name, label=phrase.label)


def periods_name(side: Side) -> str:
    if side.name == side.last:
        return side.name
    return tr("{first} to {last}", first=side.name, last=side.last)


def headline(finding: Finding) -> str:
    phrase = phrase_name(finding.phrase)
    if finding.direction == "rising":
        return tr("{phrase} is rising.", phrase=phrase)
    if finding.direction == "falling":
        return tr("{phrase} is falling.", phrase=phrase)
    if finding.column is None:
        return tr("{phrase} stands out in these records.", phrase=phrase)
    place = {"column": finding.column.title, "value": finding.here.name}
    return tr("{phrase} stands out where {column} is {value}.", phrase=phrase, **place)


def some_of(having: int, records: int) -> str:
    return tr("{having:,} of {records:,}", having=having, records=records)


def evidence(finding: Finding) -> str:
    said = _shares(finding)
    if 2 * finding.copies < finding.commoner.having:
        return said
    return sentences(
        said, tr("{count:,} records with it have the same text.", count=finding.copies)
    )


def _shares(finding: Finding) -> str:
    here, rest = (some_of(side.having, side.records) for side in (finding.here, finding.rest))
    shares = {"share": percent(finding.here.share), "other": percent(finding.rest.share)}
    if finding.direction == "above":
        said = tr("It is in {share} of those records ({here}), and {other} of the others ({rest}).")
        return said.format(here=here, rest=rest, **shares)
    said = tr(
        "It is in {share} of the records in {late} ({here}), and {other} in {early} ({rest})."
    )
    late, early = map(periods_name, (finding.here, finding.rest))
    return said.format(here=here, rest=rest, late=late, early=early, **shares)


def total_sentences(row: Row, answer: Answer) -> tuple[str, str]:
    """A headline, and its evidence."""
    assert answer.amounts is not None
    return (
        tr(
            "Records with {phrase} add up to {total} in {column}.",
            phrase=phrase_name(row.phrase),
            total=amount(row.total),
            column=answer.amounts.name,
        ),
        tr(
            "That is {share} of the whole. Records: {count:,}. The largest one has {largest}.",
            share=percent((row.total or 0) / answer.total),
            count=row.records,
            largest=amount(row.largest),
        ),
    )


@dataclass(frozen=True)
class Section:
    title: str
    column: Column | None
    findings: list[Finding]
    note: str


def finding_sections(answer: Answer, most: int) -> Iterator[Section]:
    """`most` is for each direction."""
    for column, found in answer.findings.items():
        if column is None:
            title = tr("What stands out against the rest of the archive")
        elif column.part:
            title = tr("What is rising or falling, by {column}", column=column.title)
        else:
            title = tr("What stands out, by {column}", column=column.title)
        directions = dict.fromkeys(each.direction for each in found)
        own = [f for d in directions for f in [e for e in found if e.direction == d][:most]]
        notes = [] if found else [tr("No difference is larger than chance would give.")]
        if column and column.part and found and "rising" not in directions:
            notes.append(tr("Nothing is rising by more than chance would give."))
        if column and (thin := [each.name for each in answer.values(column) if each.is_thin]):
            listed = ", ".join(thin[-8:]) if thin[8:] == [] else f"…, {', '.join(thin[-8:])}"
            notes.append(tr("These periods have few records: {periods}.", periods=listed))
        yield Section(title, column, own and with_copies(answer.archive, own), sentences(*notes))


def fact_title(kind: FactKind) -> str:
    if kind.shape == "relation":
        return tr("Linked by “{name}”", name=kind.names[0])
    return (" → " if kind.shape == "chain" else " + ").join(fact_columns(kind))


def fact_columns(kind: FactKind) -> list[str]:
    if kind.shape == "chain":
        return [tr(list(ROLE_TITLES.values())[at]) for at in kind.places]
    return [tr("From"), tr("To")] if kind.shape == "relation" else list(kind.names)


def fact_name(kind: FactKind, fact: Fact) -> str:
    """A question mark stands for a step that a chain lacks."""
    names = (each.name if each else "?" for each in fact.phrases)
    return (" + " if kind.shape == "pair" else " → ").join(names)


def filter_name(option: str, value: str) -> str:
    names = {
        "with": tr("a phrase with “{value}”"),
        "search": tr("text with “{value}”"),
        "since": tr("since {value}"),
        "until": tr("until {value}"),
    }
    return names.get(option, "{value}").format(value=value)


def _typed_filters(filters: Filters) -> Iterator[str]:
    """Those that the command line can give."""
    given = {"where": filters.where, "with": filters.words, "search": filters.search}
    given |= {"since": (filters.since or "",), "until": (filters.until or "",)}
    return (filter_name(option, each) for option, own in given.items() for each in own if each)


def records_line(answer: Answer, *, with_filters: bool = True) -> str:
    if not answer.question.filters:
        return tr("Records: {count:,}.", count=answer.records)
    said = tr(
        "Records: {count:,} of {all:,}.", count=answer.records, all=answer.archive.about.records
    )
    if with_filters and (names := "; ".join(_typed_filters(answer.question.filters))):
        said += " " + tr("Filters: {filters}.", filters=names)
    return said


def leads_title(name: str, role: str | None) -> str:
    if role is None:
        return tr("{label} in these reports", label=name)
    return tr("Causes in these reports") if role == "cause" else tr("Actions in these reports")


def lead_note(lead: Lead, role: str | None) -> str:
    said = trn("in {count:,} report", "in {count:,} reports", len(lead.records))
    if role is None:
        return said
    if lead.linked == len(lead.records):
        return trn("linked in {count:,} report", "linked in {count:,} reports", lead.linked)
    if not lead.linked:
        return tr("{said}, with no link to a trouble", said=said)
    return tr("{said}, and linked to a trouble in {count:,}", said=said, count=lead.linked)
