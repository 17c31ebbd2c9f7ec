"""Predictions for the training split, each by a CRF that did not see the sentence."""

from collections.abc import Sequence

from tagloom.corpus.folds import sentence_folds
from tagloom.corpus.model import Document
from tagloom.crf.learner import examples_of, fit_all
from tagloom.crf.settings import CrfSettings
from tagloom.crf.tagger import CrfTagger
from tagloom.predictions import SentencePrediction


def predict_out_of_fold(
    documents: Sequence[Document], labels: Sequence[str], settings: CrfSettings
) -> list[SentencePrediction]:
    examples = examples_of(documents)
    count = max(2, min(settings.folds, len(examples)))
    fold_of: list[int] = sentence_folds(documents, count).tolist()
    pairs = list(zip(examples, fold_of, strict=True))
    models = fit_all([[e for e, fold in pairs if fold != held] for held in range(count)], settings)
    by_fold = []
    for held, model in enumerate(models):
        sentences = tuple(example.sentence for example, fold in pairs if fold == held)
        tagger = CrfTagger(model.answering(labels))
        by_fold.append(iter(tagger.predict([Document(held, "", sentences=sentences)])))
    return [next(by_fold[fold]) for fold in fold_of]
