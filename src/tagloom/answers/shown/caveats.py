"""What a reader of the counts should know. Every form of an answer says it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from tagloom.answers.query.answer import Answer
from tagloom.answers.query.facts import FactKind
from tagloom.answers.query.question import How
from tagloom.core.prose import sentences
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.tagging.strangeness import likeness_lines

TOO_FEW_SPANS, FEW_SPANS = 10, 30  # that tested a label: for any figure, and for a firm one
MOSTLY = 0.8
_LEAST_FOR_GROUPS = 2  # mentions


def label_caveat(label: str, answer: Answer) -> str:
    counts, said = answer.labels[label], _errors(label, answer)
    if counts.mentions >= _LEAST_FOR_GROUPS and counts.once > MOSTLY * counts.mentions:
        said += " " + tr(
            "Nearly all of its phrases occur once. `tagloom group --broad` joins some."
        )
    return said


def _errors(label: str, answer: Answer) -> str:
    about, receipt = answer.archive.about, answer.archive.about.receipt
    if not about.guessed and receipt is None:
        return tr("The file marks none of these spans as a model's guesses.")
    scores = receipt.by_label.get(label) if receipt else None
    if receipt is None or scores is None or about.likeness.is_unlike:
        return tr("How often the model misses or mistakes this label is not known.")
    if scores.spans is not None and scores.spans < TOO_FEW_SPANS:
        return tr("The model was tested on too few examples of this label to say how good it is.")
    if not receipt.filtered:
        said = tr(
            "On text that it did not learn from, the model missed {missed:.0%} of the {label} "
            "phrases, and {wrong:.0%} of those that it marked were wrong or had other edges.",
            label=label,
            missed=1 - scores.recall,
            wrong=1 - scores.precision,
        )
    elif label not in receipt.kept_recall:
        return tr("Unsure spans were left out, and how many phrases that misses is not known.")
    else:
        most, least = (f"{1 - each:.0%}" for each in receipt.kept_recall[label])
        said = tr(
            "Unsure spans were left out. On text that the model did not learn from, that misses "
            "{missed} of the {label} phrases.",
            label=label,
            missed=most if least == most else tr("{first} to {last}", first=least, last=most),
        )
    if scores.spans is not None and scores.spans < FEW_SPANS:
        rough = tr(
            "Those figures are rough, as the examples were few: {count}.", count=scores.spans
        )
        return sentences(said, rough)
    return said


def fact_caveat(kind: FactKind, answer: Answer) -> str:
    said = [tr("The counts are of records.")]
    if How.LINKED in kind.hows:
        said.append(tr("Linked phrases have a relation between them."))
    if How.INSIDE in kind.hows:
        said.append(
            tr(
                "In a sentence, one phrase may lie inside the other, or they may be the only two "
                "with these labels, or there may be several candidates. Such nearness is no proof "
                "of a relation, least of all in the last case."
            )
        )
    if How.SEVERAL in kind.hows and answer.amounts:
        said.append(tr("So the totals leave that case out."))
    if How.NEAR in kind.hows:
        said.append(
            tr("Phrases that are only in the same record may have nothing to do with each other.")
        )
    return sentences(*said)


def general_caveats(answer: Answer) -> Iterator[str]:
    archive, about = answer.archive, answer.archive.about
    if not about.labels:
        yield tr("No record has a tagged phrase, so there is nothing to count.")
    if about.guessed:
        yield tr("The spans are a model's guesses, so the counts are estimates.")
    if about.guessed and about.receipt is None:
        yield tr("To show how often that model is wrong, name its folder with --model.")
    yield from likeness_lines(about.likeness)
    if about.receipt and (lost := sorted(about.receipt.kept_recall.keys() - about.labels)):
        yield tr(
            "Unsure spans were left out, and these labels have none left: {labels}.",
            labels=", ".join(lost),
        )
    if archive.sheet.exists():
        yield tr(
            "Wordings are grouped as in {sheet}, where suggested rows are guesses.",
            sheet=archive.sheet.name,
        )
    if unused := archive.unused_entries:
        yield tr(
            "Rows of that sheet whose term and label match nothing here: {count:,}. They include "
            "{rows}.",
            count=len(unused),
            rows=", ".join(f"{shown(each.term)} ({each.label})" for each in unused[:3]),
        )
    if answer.copies:
        yield tr(
            "Records that repeat another's text, and are all counted: {count:,}.",
            count=answer.copies,
        )
    if archive.dropped:
        yield tr(
            "Mentions of dropped phrases, which are not counted: {count:,}.", count=archive.dropped
        )
    mentions, rows = answer.denied(3)
    if mentions:
        yield tr(
            "Mentions that the text denies, and that are counted apart: {count:,}. They include "
            "{phrases}.",
            count=mentions,
            phrases=", ".join(f"{shown(e.phrase.name)} ({e.phrase.label})" for e in rows),
        )
    for column in answer.columns:
        if cells := column.unread_cells():
            yield tr(
                "Records with no usable date in {column}, which count as blank: {count:,}. Their "
                "cells include {cells}.",
                column=column.name,
                count=sum(count for _, count in cells),
                cells=_commonest(cells),
            )
    if answer.undated:
        yield tr(
            "Records that were left out because their dates are missing or too vague: {count:,}.",
            count=answer.undated,
        )
    if answer.amounts and (cells := answer.amounts.unread_cells()):
        yield tr(
            "Records with no number in {column}, which add nothing: {count:,}. Their cells include "
            "{cells}.",
            column=answer.amounts.name,
            count=sum(count for _, count in cells),
            cells=_commonest(cells),
        )
    if about.untagged:
        yield tr(
            "Records that were never tagged, and not counted: {count:,}.", count=about.untagged
        )


def _commonest(counted: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{shown(text)} ({count:,})" for text, count in islice(counted, 3))
