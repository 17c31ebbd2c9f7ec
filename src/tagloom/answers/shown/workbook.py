"""An answer's sheets, for a tally's workbook and for the explorer's downloads."""

from collections.abc import Iterable, Iterator, Sequence

from tagloom.answers.query import counts, similar
from tagloom.answers.query.answer import Answer
from tagloom.answers.query.columns import Column
from tagloom.answers.query.counts import Row
from tagloom.answers.query.facts import FactKind
from tagloom.answers.query.records import Record, chosen_records, fetch, first_records, ids_of
from tagloom.answers.shown import sentences
from tagloom.answers.shown.caveats import fact_caveat, general_caveats, label_caveat
from tagloom.core.spreadsheet import Formatted, distinct_names
from tagloom.core.translation import tr
from tagloom.formats.containers.records import GUESSED

Sheet = tuple[str, Sequence[str], Iterable[Sequence[object]]]

MOST_ROWS = 1_000  # phrases of a label, or facts of a kind
MOST_CROSSED = 5_000  # rows of phrases by a column
MOST_RECORDS = 10_000
_RECORDS_A_PHRASE, _FORMS_A_PHRASE, _LONGEST_CELL = 10, 100, 30_000


def _share(part: float, whole: float) -> Formatted | None:
    return Formatted(part / whole, "0.0%") if whole else None


def _total_title(answer: Answer) -> list[str]:
    return [tr("Total of {column}", column=answer.amounts.name)] if answer.amounts else []


def tally_sheets(answer: Answer) -> Iterator[Sheet]:
    yield notes_sheet(answer)
    yield findings_sheet(answer)
    yield from phrase_sheets(answer)
    yield from (column_sheet(answer, column) for column in answer.columns)
    yield from (fact_sheet(answer, kind) for kind in answer.fact_kinds)
    if answer.question.filters:
        yield records_sheet(answer)


def notes_sheet(answer: Answer, filters: Sequence[str] = ()) -> Sheet:
    limits = tr(
        "Sheets list up to {phrases:,} phrases of a label, and {records:,} records. In a sheet by "
        "a column, a listed phrase has a row for every value that has it, and rarer phrases are "
        "pooled.",
        phrases=MOST_ROWS,
        records=MOST_RECORDS,
    )
    rows = [
        (answer.archive.name, sentences.records_line(answer)),
        *((tr("Filter"), each) for each in filters),
        *(("", line) for line in general_caveats(answer)),
        *((each, label_caveat(each, answer)) for each in answer.labels),
        *((sentences.fact_title(kind), fact_caveat(kind, answer)) for kind in answer.fact_kinds),
        ("", tr("A record counts once, however often it mentions a phrase.")),
        ("", limits),
    ]
    return tr("Notes"), [tr("About"), tr("Note")], rows


def findings_sheet(answer: Answer) -> Sheet:
    header = [tr("Finding"), tr("Column"), tr("Value"), tr("Label"), tr("Phrase"), tr("Records")]
    header += [tr("All records"), tr("Share"), tr("Records elsewhere"), tr("Share elsewhere")]
    rows = (
        [
            sentences.headline(each),
            column.title if column else "",
            each.here.name if each.direction == "above" else sentences.periods_name(each.here),
            each.phrase.label,
            each.phrase.name,
            each.here.having,
            each.here.records,
            _share(each.here.having, each.here.records),
            each.rest.having,
            _share(each.rest.having, each.rest.records),
        ]
        for column, found in answer.findings.items()
        for each in found
    )
    return tr("Findings"), header, rows


def phrase_sheets(answer: Answer) -> Iterator[Sheet]:
    archive, most = answer.archive, max(MOST_ROWS, answer.top)
    rows = [row for label in answer.labels for row in answer.rows(label, most, denied_too=True)]
    phrases = [row.phrase for row in rows]
    firsts = first_records(archive, phrases, _RECORDS_A_PHRASE)
    ids = ids_of(archive, (number for each in firsts.values() for number in each))
    examples = fetch(archive, (each[0] for each in firsts.values()), with_cells=False)

    def cells(row: Row) -> list[object]:
        own = firsts[row.phrase.number]
        example = examples[own[0]].excerpt([row.phrase.number]).text[:_LONGEST_CELL] if own else ""
        counted = [row.records, row.mentions, example, _share(row.records, answer.records)]
        listed = ", ".join(ids[each] for each in own) + ", …" * (row.records > len(own))
        total = [row.total] if answer.amounts else []
        return [
            row.phrase.label,
            row.phrase.name[:_LONGEST_CELL],
            *counted,
            row.denied,
            *total,
            listed,
        ]

    header = [tr("Label"), tr("Phrase"), tr("Records"), tr("Mentions"), tr("Example"), tr("Share")]
    header += [tr("Denied"), *_total_title(answer), tr("Record ids")]
    yield tr("Phrases"), header, map(cells, rows)
    forms = counts.spellings(archive, phrases, _FORMS_A_PHRASE)
    yield (
        tr("Grouped forms"),
        [tr("Label"), tr("Phrase"), tr("As written"), tr("Mentions")],
        (
            [phrase.label, phrase.name, *each]
            for phrase in phrases
            if any(form != phrase.name for form, _ in forms[phrase.number])
            for each in forms[phrase.number]
        ),
    )


def column_sheet(answer: Answer, column: Column) -> Sheet:
    values = [each for each in answer.values(column) if each.number is not None]
    named = {each.number: (sentences.value_name(each.name), each.records) for each in values}
    named[None] = tr("(other values)"), answer.records - sum(each.records for each in values)
    crossed = counts.whole_cross_table(column, answer.amounts, values, MOST_CROSSED)
    header = [column.title, tr("Label"), tr("Phrase"), tr("Records"), tr("Mentions")]
    header += [tr("All records"), tr("Share"), *_total_title(answer)]
    rows = (
        [
            name,
            label,
            phrase.name if phrase else tr("(other phrases)"),
            records,
            mentions,
            size,
            _share(records, size),
            *([total] if answer.amounts else []),
        ]
        for value, label, phrase, records, mentions, total in crossed
        for name, size in [named[value]]
    )
    return tr("By {column}", column=column.title), header, rows


def fact_sheet(answer: Answer, kind: FactKind) -> Sheet:
    facts = answer.facts(kind, max(MOST_ROWS, answer.top))
    ids = ids_of(answer.archive, (number for fact in facts for number in fact.examples))
    header = [*sentences.fact_columns(kind), *(tr(sentences.HOW_TITLES[how]) for how in kind.hows)]
    rows = (
        [
            *(each.name if each else "" for each in fact.phrases),
            *fact.counts.values(),
            *([fact.total] if answer.amounts else []),
            ", ".join(ids[e] for e in fact.examples) + ", …" * (fact.records > len(fact.examples)),
        ]
        for fact in facts
    )
    return sentences.fact_title(kind), [*header, *_total_title(answer), tr("Record ids")], rows


def records_sheet(answer: Answer, records: Iterable[Record] | None = None) -> Sheet:
    about = answer.archive.about
    columns, labels = [each.name for each in about.columns], about.labels
    if records is None:
        records = chosen_records(answer.archive, answer.amounts, MOST_RECORDS)

    def phrases(record: Record, label: str) -> str:
        own = (each for each in record.mentions if each.label == label)
        denied = f" ({tr('denied')})"
        return "\n".join(record.text[e.start : e.end] + denied * e.is_denied for e in own)

    rows = (
        [
            cell[:_LONGEST_CELL] + " …" * (len(cell) > _LONGEST_CELL)
            for cell in (
                each.id,
                each.text,
                *(each.cells.get(name, "") for name in columns),
                *(phrases(each, label) for label in labels),
                str(each.is_guessed).lower(),
            )
        ]
        for each in records
    )
    return (
        tr("Records"),
        distinct_names([tr("Record"), tr("Text"), *columns, *labels, GUESSED]),
        rows,
    )


def similar_sheets(answer: Answer, text: str) -> Iterator[Sheet]:
    found = similar.matches(answer.archive, text, answer.top)
    records = fetch(answer.archive, (each.record for each in found))
    yield records_sheet(answer, records.values())
    rows = [
        [
            sentences.leads_title(name, role),
            lead.phrase.name,
            len(lead.records),
            lead.linked,
            ", ".join(records[each].id for each in lead.records),
        ]
        for name, role, leads in similar.leads(
            answer.archive, found, answer.question.roles, MOST_ROWS
        )
        for lead in leads
    ]
    yield (
        tr("Phrases"),
        [tr("About"), tr("Phrase"), tr("Records"), tr("Linked"), tr("Record ids")],
        rows,
    )
