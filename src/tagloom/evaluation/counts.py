"""A system's counts for each run, document and label: all that a verdict needs, and no text."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tagloom.corpus.splitting import BLOCK_SENTENCES, MIN_DOCUMENTS
from tagloom.text.details import Detail, carried, details_of, speaks_of
from tagloom.text.document import Document, Span, labels_of
from tagloom.text.match_rule import Match
from tagloom.text.matching import match_spans
from tagloom.text.scores import Counts, Scores
from tagloom.text.segment import segment

# With fewer of both, a range shows how a few documents vary inside, and little of other documents.
LEAST_DOCUMENTS, LEAST_SENTENCES = 10, 100
CORRECT, PREDICTED, GOLD = range(3)
Judged = tuple[Sequence[Span], ...]  # a document's, in that order


@dataclass(frozen=True, eq=False)
class SplitCounts:
    """A *unit* is what the bootstrap draws: a document, or a block of sentences."""

    runs: tuple[str, ...]
    unit: str  # "document" or "block"
    counts: NDArray[np.int32]  # (runs, units, labels, 3): correct, predicted, gold
    folds: NDArray[np.int64] | None = None  # each unit's, where a model for each fold tagged it
    documents: int | None = None
    too_few: bool = False  # for a score to be shown

    @property
    def totals(self) -> NDArray[np.int64]:
        """(runs, units, 3): the counts of all labels together."""
        totals: NDArray[np.int64] = self.counts.sum(axis=2, dtype=np.int64)
        return totals


@dataclass(frozen=True, eq=False)
class SystemScores:
    match: Match
    labels: tuple[str, ...]
    splits: Mapping[str, SplitCounts]

    def scores(self, split: str, run: str) -> Scores:
        held = self.splits[split]
        rows = held.counts[held.runs.index(run)].sum(axis=0)
        by_label = {
            label: Counts(*row)
            for label, row in zip(self.labels, rows.tolist(), strict=True)
            if any(row)
        }
        correct, predicted, gold = rows.sum(axis=0).tolist()
        return Scores(correct, predicted, gold, by_label)


def score_system(
    gold: Mapping[str, Sequence[Document]],
    runs: Mapping[str, Mapping[str, Sequence[Document]]],
    match: Match,
    folds: Mapping[str | int, int] | None = None,
    kind: str | None = None,
) -> SystemScores:
    """Score each run on the splits that it has. A split with no gold documents is left out.

    `folds` has the fold of each document that was predicted out of fold, by its id. With a `kind`
    of detail, those are scored in place of the spans.
    """
    predicted = (documents for run in runs.values() for documents in run.values())
    everything = chain(*gold.values(), *predicted)
    if kind is None:
        labels = labels_of(everything)
    else:
        labels = sorted({e.label for d in everything for e in details_of(d) if e.kind == kind})
    judged = partial(partial(judged_details, kind=kind) if kind else judged_spans, match=match)
    splits = {}
    for split, documents in gold.items():
        names = tuple(name for name, run in runs.items() if split in run)
        if documents and names:
            unit, starts = _units(documents)
            counts = [
                _count(documents, runs[name][split], starts, labels, judged) for name in names
            ]
            by_unit = None
            if folds and documents[0].id in folds:
                by_unit = np.repeat([folds[d.id] for d in documents], list(map(len, starts)))
            splits[split] = SplitCounts(
                names, unit, np.stack(counts), by_unit, len(documents), _too_few(documents)
            )
    return SystemScores(match, tuple(labels), splits)


def judged_spans(gold: Document, predicted: Document, match: Match) -> Judged:
    gold_spans, spans = gold.spans or (), gold.judged(predicted.spans or ())
    # A right span counts in its gold span's unit, so no unit has more right than found.
    right = {index: gold_spans[at] for at, index in match_spans(gold, spans, match)}
    return [*right.values()], [right.get(at, span) for at, span in enumerate(spans)], gold_spans


def right_details(
    gold: Document, predicted: Document, match: Match, kind: str
) -> dict[Detail, Detail | None]:
    """Each predicted detail that the labels can judge, with the gold one that it is, if any.

    It is right only if its spans match, labels included, and a relation points the same way.
    """
    gold_spans, spans = gold.spans or (), predicted.spans_or_guesses or ()
    partners = {spans[index]: gold_spans[at] for at, index in match_spans(gold, spans, match)}
    wanted, found = set(details_of(gold)), dict[Detail, Detail | None]()
    for each in details_of(predicted):
        is_known = speaks_of(gold, each.topic) and all(gold.speaks_of(s.label) for s in each.spans)
        if each.kind == kind and is_known:
            found[each] = next((e for e in carried([each], partners.get) if e in wanted), None)
    return found


def judged_details(gold: Document, predicted: Document, match: Match, kind: str) -> Judged:
    """A detail counts as a span in the place of its head."""
    found = right_details(gold, predicted, match, kind)
    right, wanted = filter(None, found.values()), (e for e in details_of(gold) if e.kind == kind)
    sides = right, (twin or each for each, twin in found.items()), wanted
    return tuple([each.head.renamed(each.label) for each in side] for side in sides)


def _too_few(documents: Sequence[Document]) -> bool:
    sentences = (len(segment(document, "auto").sentences or ()) for document in documents)
    return len(documents) < LEAST_DOCUMENTS and sum(sentences) < LEAST_SENTENCES


def _units(documents: Sequence[Document]) -> tuple[str, list[list[int]]]:
    """The kind of unit, and for each document the offsets at which its units start."""
    if len(documents) >= MIN_DOCUMENTS:
        return "document", [[0] for _ in documents]
    sentences = [segment(document, "auto").sentences or () for document in documents]
    size = min(BLOCK_SENTENCES, max(1, sum(map(len, sentences)) // MIN_DOCUMENTS))
    return "block", [[0, *(each.start for each in held[size::size])] for held in sentences]


def _count(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    unit_starts: Sequence[Sequence[int]],
    labels: Sequence[str],
    judged: Callable[[Document, Document], Judged],
) -> NDArray[np.int32]:
    place = {label: index for index, label in enumerate(labels)}
    counts = np.zeros((sum(map(len, unit_starts)), len(labels), 3), np.int32)
    first_unit = 0
    for gold_document, document, starts in zip(gold, predicted, unit_starts, strict=True):
        for kind, counted in enumerate(judged(gold_document, document)):
            for span in counted:
                unit = first_unit + bisect_right(starts, span.start) - 1
                counts[unit, place[span.label], kind] += 1
        first_unit += len(starts)
    return counts
