"""What a reader of the counts should know. The terminal, the page and the workbook all say it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from tagloom.answers.counting import WHOLE, Labels, Tally
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.tagging.receipt import Receipt
from tagloom.tagging.strangeness import likeness_lines

FEW_SPANS = 30
MOSTLY = 0.8


def label_caveat(label: str, tally: Tally, receipt: Receipt | None) -> str:
    counts = [n for (own, _), n in tally.groups[WHOLE].mentions.items() if own == label]
    return f"{_errors(label, tally, receipt)} {_variety(counts)}".rstrip()


def _errors(label: str, tally: Tally, receipt: Receipt | None) -> str:
    if not tally.guessed and receipt is None:
        return tr("The file marks none of these spans as a model's guesses.")
    scores = receipt.by_label.get(label) if receipt else None
    if receipt is None or scores is None or tally.likeness.is_unlike:
        return tr("How often the model misses or mistakes this label is not known.")
    said = [
        tr(
            "On text that it did not learn from, the model missed {missed:.0%} of the {label} "
            "phrases, and {wrong:.0%} of those that it marked were wrong or had other edges.",
            label=label,
            missed=1 - scores.recall,
            wrong=1 - scores.precision,
        )
    ]
    if scores.spans is not None and scores.spans < FEW_SPANS:
        said.append(
            tr("Those figures are rough, as the examples were few: {count}.", count=scores.spans)
        )
    if receipt.filtered:
        said.append(tr("Unsure spans were then left out, so more are missed and fewer are wrong."))
    return " ".join(said)


def _variety(counts: Sequence[int]) -> str:
    """`counts` are the mentions of each of a label's phrases."""
    if counts.count(1) <= MOSTLY * sum(counts):
        return ""
    return tr("Nearly all of its phrases occur once, so --words may tell more.")


def pair_caveat(labels: Labels, tally: Tally) -> str:
    counts = tally.pairs[labels]
    said = tr(
        "{both:,} sentences have both {first} and {second}. In {inside:,}, one lies inside the "
        "other. In {sentence:,}, there is just one of each. In {several:,}, there are several "
        "candidates, and all their pairs are counted. Nearness is no proof of a relation.",
        first=labels[0],
        second=labels[1],
        both=counts.both,
        inside=counts.by_how["inside"],
        sentence=counts.by_how["sentence"],
        several=counts.by_how["several"],
    )
    if counts.crowded:
        said += " " + tr("Sentences with too many spans to pair: {count:,}.", count=counts.crowded)
    return said


def general_caveats(tally: Tally, receipt: Receipt | None) -> Iterator[str]:
    if tally.guessed:
        yield tr("The spans are a model's guesses, so the counts are estimates.")
    if tally.guessed and receipt is None:
        yield tr("To show how often that model is wrong, name its folder with --model.")
    yield from likeness_lines(tally.likeness)
    if tally.denied:
        yield tr(
            "Mentions that the text denies, and that are not counted: {count:,}. They include "
            "{phrases}.",
            count=tally.denied.total(),
            phrases=_commonest((phrase, n) for (_, phrase), n in tally.denied.most_common()),
        )
    for number, cells in tally.undated.items():
        yield tr(
            "Records with no usable date in {column}, which count as blank: {count:,}. Their "
            "cells include {cells}.",
            column=tally.columns[number].name,
            count=cells.total(),
            cells=_commonest(cells.most_common()),
        )
    if tally.untagged:
        yield tr(
            "Records that were never tagged, and not counted: {count:,}.", count=tally.untagged
        )


def _commonest(counted: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{shown(text)} ({count:,})" for text, count in islice(counted, 3))
