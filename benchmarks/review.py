"""How well the review list finds wrong labels, beside cleanlab on the same marginals.

    python -m benchmarks.review --corpora FOLDER --project FINISHED_CONLL2003_PROJECT

The truth is the sentences of eng.testb that CoNLL++ corrected. With `--dev` it is errors put
into eng.testa at random instead: use that, and never CoNLL++, to tune the ranking.
"""

import argparse
import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from cleanlab.token_classification.rank import get_label_quality_scores
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from tagloom.core.layout import Layout
from tagloom.core.switch import why_off
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.review.inputs import reviewed_split
from tagloom.evaluation.review.places import PlaceFinder
from tagloom.evaluation.review.ranking import ReviewedSplit, rank
from tagloom.formats.registry import read_corpus
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.systems import find_systems
from tagloom.text.document import SPLITS, Document, Span, sentences_of
from tagloom.text.parts import source_id
from tagloom.text.tags import tag_set
from tagloom.text.words import with_word_spans, word_spans, word_spans_of

TOP = 50
BANDS = (0, 0.05, 0.1, 0.2, 0.5, 1)
ERROR_RATE = 0.025  # of spans
Scores = NDArray[np.float64]


def tagloom_scores(split: ReviewedSplit, tags: Sequence[str], others: Sequence[Document]) -> Scores:
    """A sentence scores as its worst finding, and 0 where it has none."""
    scores = np.zeros(len(sentences_of(split.documents)))
    places, first = {}, 0
    for document in split.documents:
        starts = [sentence.start for sentence in document.sentences or ()]
        places[source_id(document)] = first, starts
        first += len(starts)
    for finding in rank({"reviewed": split}, tags, [*others, *split.documents]):
        first, starts = places[finding.document]
        number = first + bisect_right(starts, (finding.present + finding.suggested)[0].start) - 1
        scores[number] = max(scores[number], finding.score)
    return scores


def cleanlab_scores(split: ReviewedSplit, tags: Sequence[str], merge_prefixes: bool) -> Scores:
    """Its defaults, on the mean of the systems. Its tutorial merges each label's B and I."""
    marginals = np.mean([opinion.marginals for opinion in split.opinions], axis=0, dtype=float)
    marginals /= marginals.sum(axis=1, keepdims=True)
    lengths = [len(sentence) for sentence in sentences_of(split.documents)]
    labels = list(map(PlaceFinder(tags).numbers, word_spans_of(split.documents), lengths))
    if merge_prefixes:
        marginals = np.add.reduceat(marginals, [0, *range(1, len(tags), 2)], axis=1)
        labels = [(numbers + 1) // 2 for numbers in labels]
    tables = np.split(marginals.clip(0, 1), np.cumsum(lengths)[:-1])
    quality, _ = get_label_quality_scores([each.tolist() for each in labels], tables)
    return -np.asarray(quality, float)


def _spoiled(
    span: Span, taken: set[int], length: int, labels: Sequence[str], chance: random.Random
) -> list[Span]:
    free = [at for at in (span.start - 1, span.end) if 0 <= at < length and at not in taken]
    kind = chance.choice(["missing", "label", "boundary", "spurious"])
    if kind == "missing":
        return []
    if kind == "boundary" and span.end - span.start > 1:
        return [replace(span, start=span.start + 1)]
    if kind == "label" or not free:
        return [replace(span, label=chance.choice([x for x in labels if x != span.label]))]
    at = chance.choice(free)
    taken.add(at)
    if kind == "spurious":
        return [span, Span(at, at + 1, chance.choice(labels))]
    return [Span(min(at, span.start), max(at + 1, span.end), span.label)]


def with_errors(documents: Sequence[Document], labels: Sequence[str], seed: int) -> list[Document]:
    """Half of the errors are slips; the rest recur wherever the document repeats the phrase."""
    chance = random.Random(seed)
    spoiled = []
    for document in documents:
        habits: dict[tuple[str, ...], float] = {}
        for sentence, spans in zip(document.sentences or (), word_spans(document), strict=True):
            taken = {at for span in spans for at in range(span.start, span.end)}
            kept = []
            for span in spans:
                habit = habits.setdefault(sentence.words[span.start : span.end], chance.random())
                draw = min(habit, chance.random())
                if draw < ERROR_RATE / 2:
                    kept += _spoiled(span, taken, len(sentence), labels, random.Random(draw))
                else:
                    kept.append(span)
            spoiled.append(kept)
    return with_word_spans(documents, spoiled)


def table_row(name: str, wrong: NDArray[np.bool_], scores: Scores) -> str:
    real = wrong[np.argsort(-scores, kind="stable")[:TOP]].sum()
    return f"| {name} | {average_precision_score(wrong, scores):.3f} | {real} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--project", type=Path, required=True)
    parser.add_argument("--dev", action="store_true")
    arguments = parser.parse_args()
    project, name = Layout(arguments.project), "dev" if arguments.dev else "test"
    corpus = Prepared(project.corpus)
    splits, labels = {each: corpus.split(each) for each in SPLITS}, corpus.labels
    tags = tag_set(labels)
    if arguments.dev:
        truth, given = splits["dev"], with_errors(splits["dev"], labels, seed=1)
    else:
        truth = read_corpus(arguments.corpora / "conllpp/conllpp_test.txt").documents
        given = splits["test"]
    pairs = zip(word_spans_of(given), word_spans_of(truth), strict=True)
    wrong = np.array([old != new for old, new in pairs])
    others = splits["train"] + ([] if arguments.dev else splits["dev"])
    systems = [e for e in find_systems(project.taggers, project.ensemble) if e.is_candidate]
    other = None
    if not why_off(project.cross_predict):
        other = CrfTagger.load(project.cross_predict / corpus.resampling.final.name / "models/b")
    split = reviewed_split(name, given, systems, 1, other)
    choices = {"all systems": split} if len(systems) > 1 else {}
    for system, opinion in zip(systems, split.opinions, strict=True):
        choices[system.name] = ReviewedSplit(given, [opinion])
    print(f"{wrong.sum()} of {len(wrong):,} {name} sentences are wrong.\n")
    scores = tagloom_scores(split, tags, others)
    print("| score | sentences listed | really wrong |\n|---|---|---|")
    for low, high in pairwise(BANDS):
        listed = (low < scores) & (scores <= high)
        print(f"| {low} to {high} | {listed.sum()} | {wrong[listed].sum()} |")
    print(f"\n| marginals | ranking | average precision | real, of the top {TOP} |")
    print("|---|---|---|---|")
    for marginals, choice in choices.items():
        for ranking, scores in {
            "Tagloom": tagloom_scores(choice, tags, others),
            "cleanlab": cleanlab_scores(choice, tags, merge_prefixes=False),
            "cleanlab, B and I merged": cleanlab_scores(choice, tags, merge_prefixes=True),
        }.items():
            print(table_row(f"{marginals} | {ranking}", wrong, scores))


if __name__ == "__main__":
    main()
