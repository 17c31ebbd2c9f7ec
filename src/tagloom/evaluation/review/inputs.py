"""Gathers what taggers said of the labelled text, without having learned from it."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tagloom.corpus.prepared import Prepared
from tagloom.corpus.splitting import in_folds
from tagloom.evaluation.review.evidence import Opinion
from tagloom.evaluation.review.ranking import ReviewedSplit
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import CrfLearner, crf_system
from tagloom.models.driver import run_rounds
from tagloom.models.predictions import load_predictions
from tagloom.models.protocol import Predictor, predictions_of
from tagloom.models.systems import System
from tagloom.text.document import Document

TRAIN_FOLDS = 4


def _opinions(system: System, split: str, layers: int) -> list[Opinion]:
    """For each layer of nested spans, the mean of the system's runs."""
    runs = [load_predictions(system.predictions(run), split)[1] for run in system.runs]

    def mean(field: str, depth: int) -> np.ndarray:
        by_run = ([getattr(each.layer(depth), field) for each in run] for run in runs)
        return np.asarray(np.mean(list(map(np.concatenate, by_run)), axis=0))

    return [Opinion(mean("marginals", depth), mean("dissent", depth)) for depth in range(layers)]


def reviewed_split(
    split: str,
    documents: Sequence[Document],
    systems: Iterable[System],
    layers: int,
    other: Predictor | None,
) -> ReviewedSplit:
    """`other` is the second corpus's tagger, where sharing is on."""
    outer, *inner = zip(*(_opinions(each, split, layers) for each in systems), strict=True)
    if other is None:
        return ReviewedSplit(documents, outer, None, inner)
    marginals = np.concatenate([each.marginals for each in predictions_of(other, documents)])
    return ReviewedSplit(documents, outer, marginals, inner)


def reviewed_train(
    corpus: Prepared, settings: CrfSettings, other: Predictor | None
) -> ReviewedSplit:
    """Beside a dev split no system predicts the training text, so a CRF goes through its folds."""
    train = corpus.resampling.rounds[0].learns
    if (plan := in_folds(train, TRAIN_FOLDS, test_picked=True)) is None:
        return ReviewedSplit(train, [])
    with tempfile.TemporaryDirectory(prefix="tagloom-review-") as scratch:
        system = crf_system(Path(scratch), settings, role="reference")
        run_rounds(system, CrfLearner(corpus.labels, settings, corpus.layers), plan)
        return reviewed_split(plan.held_out_name, plan.held_out, [system], corpus.layers, other)
