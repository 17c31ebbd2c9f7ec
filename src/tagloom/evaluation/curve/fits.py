"""Cheap taggers, fitted on growing parts of the training text and scored on the rest."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagloom.corpus.resampling import sentence_numbers
from tagloom.corpus.splitting import in_folds
from tagloom.evaluation.curve.forecast import Point
from tagloom.models.crf.fitting import fit
from tagloom.models.crf.learner import encode_problems, examples_of
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.text.document import Document, Span, labels_of, sentences_of
from tagloom.text.scores import Counts
from tagloom.text.words import word_spans_of

FOLDS = 3
SHARES = (0.125, 0.25, 0.5, 1.0)
FAIR_F = 0.5

Numbers = NDArray[np.intp]  # of sentences
Trial = tuple[Numbers, Numbers]  # to learn from, and to tag
Learner = Callable[[Sequence[Trial]], Iterator[Sequence[tuple[Span, ...]]]]


def better_curve(train: Sequence[Document], linear: Learner | None) -> list[Point]:
    """Long phrases defeat a tagger that sees a word at a time, and its flat curve would say
    that more labels are of no use. So where it does poorly, the CRF may stand in."""
    points = measure_curve(train, linear) if linear else []
    if points and points[-1].f1 >= FAIR_F:
        return points
    by_crf = measure_curve(train, crf_learner(train))
    return points if points and points[-1].f1 > by_crf[-1].f1 else by_crf


def measure_curve(train: Sequence[Document], learn: Learner) -> list[Point]:
    """`train` has flat spans. Whole documents are drawn, as new labels come in those."""
    if (plan := in_folds(train, FOLDS, test_picked=False)) is None:
        return []

    def numbers(documents: Sequence[Document]) -> Numbers:
        return np.array(sentence_numbers(plan.train, documents), np.intp)

    words = np.array(list(map(len, sentences_of(train))))
    chance, gold = np.random.default_rng(1), word_spans_of(train)
    trials: list[Trial] = []
    for fold in plan.rounds:
        shuffled = [fold.learns[at] for at in chance.permutation(len(fold.learns))]
        for share in SHARES:
            part = shuffled[: round(share * len(shuffled))]
            trials.append((numbers(part), numbers(fold.predicts)))
    if not all(len(side) for trial in trials for side in trial):
        return []
    counts = np.zeros((len(SHARES), 4), np.int64)
    for number, ((learned, tested), found) in enumerate(zip(trials, learn(trials), strict=True)):
        pairs = [(set(gold[at]), set(spans)) for at, spans in zip(tested, found, strict=True)]
        counts[number % len(SHARES), :3] += np.sum(
            [(len(g & f), len(f), len(g)) for g, f in pairs], 0
        )
        counts[number % len(SHARES), 3] += words[learned].sum()
    return [
        Point(words=n // len(plan.rounds), f1=round(Counts(*own).f1, 4))
        for *own, n in counts.tolist()
    ]


def crf_learner(train: Sequence[Document]) -> Learner:
    examples, labels = examples_of(train), labels_of(train)

    def learn(trials: Sequence[Trial]) -> Iterator[list[tuple[Span, ...]]]:
        # One after another in this process: these fits are quicker than starting one for each.
        sets = [[examples[at] for at in learned] for learned, _ in trials]
        table, problems = encode_problems(sets, use_pos=False)
        for problem, (_, tested) in zip(problems, trials, strict=True):
            with tempfile.TemporaryDirectory(prefix="tagloom-crf-") as scratch:
                model = fit(table, problem, CrfSettings(), Path(scratch, "model"))
            unseen = Document(0, "", sentences=tuple(examples[at].sentence for at in tested))
            yield [each.spans for each in CrfTagger(model.answering(labels)).predict([unseen])]

    return learn
