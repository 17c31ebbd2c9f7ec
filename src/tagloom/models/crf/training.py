"""CRFs for a corpus's training split: on all of it, or on all but each fold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from tagloom.corpus.folds import fold_count, own_folds, sentence_folds
from tagloom.models.crf.learner import examples_of, fit_all
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.predictions import SentencePrediction
from tagloom.text.document import Document, sentences_of
from tagloom.text.glossary import Glossary
from tagloom.text.words import in_layer


@dataclass(frozen=True)
class OutOfFold:
    predictions: list[SentencePrediction]
    models: list[CrfModel]  # each without its fold


@dataclass(frozen=True)
class CrfTraining:
    documents: Sequence[Document]
    labels: Sequence[str]
    settings: CrfSettings
    layers: int = 1
    glossary: Glossary | None = None

    def fit(self) -> CrfModel:
        return self._fit([[True] * len(sentences_of(self.documents))])[0]

    def out_of_fold(self) -> list[SentencePrediction]:
        """Each sentence's prediction by a CRF that did not see it."""
        count = max(2, min(self.settings.folds, len(sentences_of(self.documents))))
        folds = sentence_folds(self.documents, count)
        return self._across(folds, self.documents, folds).predictions

    def held_out(self, dev: Sequence[Document]) -> OutOfFold | None:
        """The same by the corpus's own folds, where `dev` is the training text. Or else nothing."""
        if not fold_count(dev):
            return None
        return self._across(own_folds(self.documents), dev, own_folds(dev))

    def _across(
        self, trained: NDArray[np.int64], tagged: Sequence[Document], folds: NDArray[np.int64]
    ) -> OutOfFold:
        models = self._fit([(trained != held).tolist() for held in range(trained.max() + 1)])
        sentences, by_fold = sentences_of(tagged), []
        for held, model in enumerate(models):
            unseen = Document(held, "", sentences=tuple(compress(sentences, folds == held)))
            by_fold.append(CrfTagger(model).predict([unseen]))
        return OutOfFold([next(by_fold[fold]) for fold in folds], models)

    def _fit(self, choices: Sequence[Collection[bool]]) -> list[CrfModel]:
        """A model for each choice of sentences."""
        inner = (in_layer(self.documents, depth) for depth in range(1, self.layers))
        layers = [examples_of(each) for each in (self.documents, *inner)]
        sets = [list(compress(layer, chosen)) for chosen in choices for layer in layers]
        flat = [each.answering(self.labels) for each in fit_all(sets, self.settings, self.glossary)]
        return [
            replace(flat[at], inner=tuple(flat[at + 1 : at + self.layers]))
            for at in range(0, len(flat), self.layers)
        ]
