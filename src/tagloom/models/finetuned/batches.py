"""What each update learns from: runs of neighbouring sentences, cut anew at every pass."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from tagloom.core.batching import runs_of
from tagloom.models.finetuned.heads import Wanted
from tagloom.models.finetuned.network import Words
from tagloom.text.document import Document
from tagloom.text.words import all_word_spans, word_spans

BATCH_SENTENCES, BATCH_WORDS = 8, (80, 256)  # the least and the most words
UPDATES = 500
PASSES = 3, 40  # over the text: the least and the most
ALONE_SHARE = 0.3  # of the runs are one sentence, as many an archive's records are
LOWER_CASE_SHARE = 0.15  # of the runs lose their capitals, which is how text in capitals is read


@dataclass(frozen=True, slots=True)
class Example:
    words: Words
    wanted: Wanted


Run = Sequence[Example]


def examples_of(document: Document, labels: Sequence[str]) -> list[Example]:
    unchecked = document.unchecked(labels)
    rows = zip(
        document.sentences or (), all_word_spans(document), word_spans(document), strict=True
    )
    return [Example(s.words, Wanted(len(s), spans, flat, unchecked)) for s, spans, flat in rows]


def word_count(runs: Sequence[Run]) -> int:
    return sum(len(each.words) for run in runs for each in run)


def batch_words(documents: Sequence[Run]) -> float:
    usual = BATCH_SENTENCES * word_count(documents) / sum(map(len, documents))
    return min(BATCH_WORDS[1], max(BATCH_WORDS[0], usual))


def usual_updates(documents: Sequence[Run]) -> int:
    least, most = (math.ceil(n * word_count(documents) / batch_words(documents)) for n in PASSES)
    return min(most, max(least, UPDATES))


def stretches_of(document: Document) -> Iterator[Document]:
    """Parts that fit into a batch, within which the network learns relations."""
    sentences = document.sentences or ()
    for run in runs_of([*map(len, sentences)], lambda: BATCH_WORDS[1]):
        own = sentences[run.start : run.stop]
        spans = (s for s in document.spans or () if own[0].start < s.end and s.start < own[-1].end)
        yield replace(document, sentences=own, spans=tuple(spans))


def batches(
    documents: Sequence[Run], context: int, chance: Random, whole: bool = False
) -> Iterator[list[tuple[int, Run]]]:
    """Without end. Each run has its document's number. With `whole`, no document is parted."""

    def room() -> float:
        return 0 if chance.random() < ALONE_SHARE else context * chance.uniform(0.6, 1.2)

    def runs_in(number: int) -> list[tuple[int, Run]]:
        cuts = runs_of([len(each.words) for each in documents[number]], room)
        return [(number, documents[number][run.start : run.stop]) for run in cuts]

    size, batch, held = batch_words(documents), list[tuple[int, Run]](), 0
    while True:
        groups = list(map(runs_in, range(len(documents))))
        groups = groups if whole else [[run] for group in groups for run in group]
        for group in chance.sample(groups, len(groups)):
            words = word_count([run for _, run in group])
            if batch and held + words / 2 > size:
                yield batch
                batch, held = [], 0
            is_lowered, held = chance.random() < LOWER_CASE_SHARE, held + words
            batch += [(n, [*map(_lowered, run)] if is_lowered else run) for n, run in group]


def _lowered(example: Example) -> Example:
    return Example(tuple(map(str.lower, example.words)), example.wanted)
