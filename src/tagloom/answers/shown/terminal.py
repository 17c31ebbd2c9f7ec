"""A tally, and similar reports, as the terminal shows them."""

from collections.abc import Iterator, Sequence

from tagloom.answers.groups.forms import tidy
from tagloom.answers.query import counts, similar
from tagloom.answers.query.answer import Answer
from tagloom.answers.query.columns import BLANK, Column
from tagloom.answers.query.counts import Value
from tagloom.answers.query.records import chosen_records, fetch
from tagloom.answers.shown import sentences
from tagloom.answers.shown.caveats import fact_caveat, general_caveats, label_caveat
from tagloom.answers.shown.sentences import amount, percent
from tagloom.core import prose
from tagloom.core.translation import tr
from tagloom.core.widths import width_of

_VALUES, _FORMS, _AT_A_VALUE, _RECORDS = 12, 3, 3, 5
_LONGEST_TEXT = 400


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Figures, and last a name."""
    for row in [header, *rows]:
        cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row[:-1])
        widths = (max(9, width_of(title) + 2) for title in header)
        padded = (" " * max(1, w - width_of(c)) + c for c, w in zip(cells, widths, strict=False))
        yield f"{''.join(padded)}  {row[-1]}".rstrip()


def _total_title(answer: Answer) -> list[str]:
    return [f"{answer.amounts.name:>11}"] if answer.amounts else []


def _total(answer: Answer, total: float | None) -> list[str]:
    return [amount(total)] if answer.amounts else []


def _one_line(text: str) -> str:
    line = tidy(text)
    return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]} …"


def tally_lines(answer: Answer) -> Iterator[str]:
    yield sentences.records_line(answer)
    if not answer.records:
        yield tr("No record passes all the filters. Leave one out.")
        return
    yield from _finding_lines(answer)
    if caveats := list(general_caveats(answer)):
        yield from ("", *caveats)
    shown = {
        column: _shown_values(answer, column) for column in answer.columns if answer.question.by
    }
    leading = {c: counts.commonest_by_value(c, own, _AT_A_VALUE) for c, own in shown.items()}
    for label in answer.labels:
        yield f"\n{label}. {label_caveat(label, answer)}"
        yield from _phrase_lines(answer, label)
        for column, values in shown.items():
            yield tr("  By {column}, in records:", column=column.title)
            for value in values:
                own = leading[column].get((label, value.number), [])
                names = ", ".join(f"{phrase.name} {records:,}" for phrase, records in own)
                yield f"    {sentences.value_name(value.name)}: {names or '-'}"
            if rest := counts.value_count(column) - sum(each.records > 0 for each in values):
                yield tr("    The workbook has {count:,} more.", count=rest)
    for kind in answer.fact_kinds:
        if facts := answer.facts(kind, answer.top):
            yield f"\n{sentences.fact_title(kind)}. {fact_caveat(kind, answer)}"
            titles = [tr(sentences.HOW_TITLES[how]).lower() for how in kind.hows]
            yield from _table(
                [*titles, *_total_title(answer), ""],
                [
                    [
                        *each.counts.values(),
                        *_total(answer, each.total),
                        sentences.fact_name(kind, each),
                    ]
                    for each in facts
                ],
            )
    if answer.question.filters:
        yield "\n" + tr("The first records:")
        for record in chosen_records(answer.archive, answer.amounts, _RECORDS):
            yield f"  {record.id}: {_one_line(record.text)}"


def _finding_lines(answer: Answer) -> Iterator[str]:
    most = max(1, answer.top // 2)
    if answer.amounts and (rows := answer.largest(max(1, answer.top // 3))):
        yield "\n" + tr("Where {column} is largest", column=answer.amounts.name)
        yield from (
            "  - " + prose.sentences(*sentences.total_sentences(row, answer)) for row in rows
        )
    for section in sentences.finding_sections(answer, most):
        yield f"\n{section.title}"
        for each in section.findings:
            yield "  - " + prose.sentences(sentences.headline(each), sentences.evidence(each))
        if section.note:
            yield f"  {section.note}"


def _phrase_lines(answer: Answer, label: str) -> Iterator[str]:
    rows, lines = answer.rows(label, answer.top), []
    others = answer.other_forms((row.phrase for row in rows), _FORMS + 1)
    for row in rows:
        name, forms = row.phrase.name, [form for form, _ in others[row.phrase.number]]
        if forms:
            listed = ", ".join([*forms[:_FORMS], *["…"] * (len(forms) > _FORMS)])
            name = tr("{name} (also {forms})", name=name, forms=listed)
        total = _total(answer, row.total)
        lines.append(
            [row.records, row.mentions, percent(row.records / answer.records), *total, name]
        )
    titles = [each.lower() for each in (tr("Records"), tr("Mentions"), tr("Share"))]
    return _table([*titles, *_total_title(answer), tr("Phrase").lower()], lines)


def _shown_values(answer: Answer, column: Column) -> list[Value]:
    values = answer.values(column)
    if column.part is None:
        return values[:_VALUES]
    periods = [each for each in values if each.name != BLANK]
    # Empty periods are printed only where they crowd out no others.
    own = periods if len(periods) <= _VALUES else [each for each in periods if each.records]
    return [*own[-_VALUES:], *values[len(periods) :]]


def similar_lines(answer: Answer, text: str) -> Iterator[str]:
    archive = answer.archive
    if not (found := similar.matches(archive, text, answer.top)):
        yield tr("No record shares a word with that text. Try other words, or fewer filters.")
        return
    records = fetch(archive, (each.record for each in found))
    yield tr("The most similar reports, of {count:,}:", count=answer.records)
    for place, record in enumerate(records.values(), 1):
        cells = [record.cells[c.name] for c in answer.columns if c.name in record.cells]
        about = ", ".join([tr("record {id}", id=record.id), *cells])
        yield f"{place:4}. {_one_line(record.text)} ({about})"
    for name, role, leads in similar.leads(archive, found, answer.question.roles, answer.top):
        yield f"\n{sentences.leads_title(name, role)}"
        for lead in leads:
            ids = ", ".join(records[each].id for each in lead.records)
            yield f"  - {lead.phrase.name}: {sentences.lead_note(lead, role)} ({ids})"
    if archive.about.guessed:
        yield "\n" + tr(
            "The phrases are a model's guesses. Read the reports before you act on them."
        )
