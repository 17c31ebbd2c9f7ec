"""A tally as one small page, which opens offline and can be mailed."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial

from tagloom.answers.query import counts
from tagloom.answers.query.answer import Answer, Point
from tagloom.answers.query.archive import Phrase
from tagloom.answers.query.findings import Finding
from tagloom.answers.query.records import Excerpt, fetch, first_records, largest_records
from tagloom.answers.shown import caveats, sentences
from tagloom.core.pages.render import render
from tagloom.core.pages.scales import Scale, linear_scale

EXAMPLES, _FORMS, _AT_A_VALUE, _VALUES, _PERIODS = 3, 20, 5, 30, 60


def share_scale(points: Sequence[Point]) -> Scale:
    """Thin periods do not set it, since one record of two would dwarf every real change."""
    shares = [each.share for each in points if not each.value.is_thin]
    return linear_scale([0, max(shares, default=0) or max(e.share for e in points) or 0.01], 3)


def _excerpts(
    answer: Answer, numbers: Iterable[int], phrases: Iterable[Phrase | None]
) -> list[Excerpt]:
    wanted = [each.number for each in phrases if each]
    records = fetch(answer.archive, numbers, with_cells=False)
    return [record.excerpt(wanted) for record in records.values()]


def _finding_examples(answer: Answer, finding: Finding) -> list[Excerpt]:
    among, column = "chosen", finding.column
    if column:
        side = finding.commoner
        among = column.records_between(side.name, side.last or side.name)
    firsts = first_records(answer.archive, [finding.phrase], EXAMPLES, among)
    return _excerpts(answer, firsts[finding.phrase.number], [finding.phrase])


def _largest_records(answer: Answer, phrase: Phrase) -> list[int]:
    assert answer.amounts is not None
    return largest_records(answer.amounts, phrase, EXAMPLES)


def tally_page(answer: Answer) -> str:
    rows = {label: answer.rows(label, answer.top) for label in answer.labels}
    sections = list(sentences.finding_sections(answer, max(1, answer.top // 2)))
    phrases = [row.phrase for own in rows.values() for row in own]
    charted = [*phrases, *(each.phrase for section in sections for each in section.findings)]
    firsts = first_records(answer.archive, phrases, EXAMPLES)
    records = fetch(answer.archive, (n for each in firsts.values() for n in each), with_cells=False)
    values = {c: answer.values(c)[:_VALUES] for c in answer.columns if c.part is None}
    return render(
        "tagloom.answers.shown",
        "tally",
        answer=answer,
        language=answer.archive.about.language,
        today=date.today(),
        say=sentences,
        caveats=caveats,
        rows=rows,
        sections=sections,
        largest=answer.largest(max(1, answer.top // 3)),
        largest_records=partial(_largest_records, answer),
        forms=answer.other_forms(phrases, _FORMS),
        examples={p: [records[n].excerpt([p.number]) for n in firsts[p.number]] for p in phrases},
        excerpts=partial(_excerpts, answer),
        finding_examples=partial(_finding_examples, answer),
        trends={
            column: {p: own[-_PERIODS:] for p, own in answer.points(column, charted).items() if own}
            for column in answer.columns
            if column.part
        },
        records_with=partial(counts.records_with_label, answer.archive),
        share_scale=share_scale,
        by_value=[
            (c, own, counts.commonest_by_value(c, own, _AT_A_VALUE), counts.value_count(c))
            for c, own in values.items()
        ],
    )
