"""A tally for the terminal, as a workbook and as a page."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from tagloom.answers.answer import IN_A_GROUP, Answer, shown_value
from tagloom.answers.caveats import general_caveats, label_caveat, pair_caveat
from tagloom.answers.columns import BLANK
from tagloom.answers.counting import WHOLE, Phrase
from tagloom.answers.pairs import HOWS
from tagloom.core.files import atomic_text
from tagloom.core.pages.render import render
from tagloom.core.spreadsheet import Sheets, write_sheets
from tagloom.core.translation import tr
from tagloom.tagging.receipt import Receipt

MOST_ROWS = 1_000  # phrases of a label, or pairs, in the workbook
MOST_IN_A_GROUP = 100
MOST_SHEET_ROWS = 200_000
_PRINTED_VALUES, _PRINTED_FORMS = 12, 3


def other_forms(answer: Answer, phrase: Phrase) -> list[tuple[str, int]]:
    return [each for each in answer.spellings[phrase] if each[0] != answer.name(phrase)]


def tally_lines(answer: Answer, receipt: Receipt | None) -> Iterator[str]:
    tally = answer.tally
    yield tr("Records: {count:,}.", count=answer.whole.records)
    yield from general_caveats(tally, receipt)
    for label in answer.labels:
        yield f"\n{label}. {label_caveat(label, tally, receipt)}"
        yield tr("  records  mentions  phrase")
        for row in answer.rows(label, WHOLE, answer.top):
            forms = [form for form, _ in other_forms(answer, row.phrase)]
            listed = ", ".join([*forms[:_PRINTED_FORMS], *["…"] * (len(forms) > _PRINTED_FORMS)])
            name = tr("{name} (also {forms})", name=row.name, forms=listed) if forms else row.name
            yield f"{row.documents:9,}{row.mentions:10,}  {name}"
        for number, column in enumerate(tally.columns):
            yield tr("  By {column}, in records:", column=column.title)
            values = answer.values(number)
            shown = values[:_PRINTED_VALUES]
            if periods := answer.periods(number):
                # Empty periods are printed only where they crowd out no others.
                own = periods if len(periods) <= _PRINTED_VALUES else [*filter(None, values)]
                shown = own[-_PRINTED_VALUES:] + [BLANK] * (BLANK in values)
            for value in shown:
                rows = answer.rows(label, (number, value), 3)
                listed = ", ".join(f"{row.name} {row.documents:,}" for row in rows) or "-"
                yield f"    {shown_value(value)}: {listed}"
            if rest := len({*values} - {*shown}):
                yield tr("    The workbook has {count:,} more.", count=rest)
    for labels in tally.pairs:
        yield f"\n{pair_caveat(labels, tally)}"
        yield tr("   inside  one of each  several  pair")
        for pair in answer.pair_rows(labels, answer.top):
            inside, alone, several = (pair.counts[how] for how in HOWS)
            names = f"{answer.name(pair.first)} + {answer.name(pair.second)}"
            yield f"{inside:9,}{alone:13,}{several:9,}  {names}"


def write_page(path: Path, answer: Answer, receipt: Receipt | None, source: str) -> None:
    page = render(
        "tagloom.answers",
        "tally",
        answer=answer,
        tally=answer.tally,
        language=answer.tally.language,
        source=source,
        today=date.today(),
        whole=WHOLE,
        in_a_group=IN_A_GROUP,
        caveats=list(general_caveats(answer.tally, receipt)),
        label_caveat=lambda label: label_caveat(label, answer.tally, receipt),
        pair_caveat=lambda labels: pair_caveat(labels, answer.tally),
        other_forms=lambda phrase: other_forms(answer, phrase),
        shown_value=shown_value,
    )
    with atomic_text(path) as stream:
        stream.write(page)


def write_book(path: Path, answer: Answer, receipt: Receipt | None, source: str) -> None:
    write_sheets(path, _sheets(answer, receipt, source))


def _sheets(answer: Answer, receipt: Receipt | None, source: str) -> Sheets:
    tally, most = answer.tally, max(MOST_ROWS, answer.top)
    rows = [row for label in answer.labels for row in answer.rows(label, WHOLE, most)]
    label, phrase, records, mentions = tr("Label"), tr("Phrase"), tr("Records"), tr("Mentions")
    groups = max(1, len(answer.labels) * (len(tally.groups) - 1))
    in_a_group = max(IN_A_GROUP, min(MOST_IN_A_GROUP, MOST_SHEET_ROWS // groups))
    notes = [
        (source, tr("Records: {count:,}.", count=answer.whole.records)),
        *(("", line) for line in general_caveats(tally, receipt)),
        *((each, label_caveat(each, tally, receipt)) for each in answer.labels),
        *((" + ".join(each), pair_caveat(each, tally)) for each in tally.pairs),
        ("", tr("A record counts once, however often it mentions a phrase.")),
        (
            "",
            tr(
                "Sheets list the commonest {most:,} phrases of a label, and {few:,} for each value "
                "of a column.",
                most=most,
                few=in_a_group,
            ),
        ),
    ]
    yield tr("Notes"), [tr("About"), tr("Note")], notes
    yield (
        tr("Phrases"),
        [label, phrase, records, mentions, tr("Example")],
        (
            [row.phrase[0], row.name, row.documents, row.mentions]
            + [each.text for each in answer.examples.get((WHOLE, row.phrase), ())[:1]]
            for row in rows
        ),
    )
    for number, column in enumerate(tally.columns):
        yield (
            tr("By {column}", column=column.title),
            [column.title, label, phrase, records, mentions, tr("All records")],
            (
                [shown_value(value), each, row.name, row.documents, row.mentions, size]
                for value in answer.values(number)
                for size in [tally.groups[number, value].records]
                for each in answer.labels
                for row in answer.rows(each, (number, value), in_a_group)
            ),
        )
    for labels in tally.pairs:
        yield (
            " + ".join(labels),
            [*labels, tr("One inside the other"), tr("One of each"), tr("Several candidates")],
            (
                [answer.name(pair.first), answer.name(pair.second), *pair.counts.values()]
                for pair in answer.pair_rows(labels, most)
            ),
        )
    yield (
        tr("Grouped forms"),
        [label, phrase, tr("As written"), mentions],
        (
            [row.phrase[0], row.name, form, count]
            for row in rows
            if other_forms(answer, row.phrase)
            for form, count in answer.spellings[row.phrase][:MOST_IN_A_GROUP]
        ),
    )
