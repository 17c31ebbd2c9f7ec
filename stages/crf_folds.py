"""Tags the training split out of fold, for the review list."""

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.corpus.folds import fold_count
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.training import CrfTraining
from tagloom.models.predictions import save_predictions
from tagloom.models.systems import folds_in, predictions_in
from tagloom.text.tags import tag_set


def main(project: Layout) -> None:
    corpus = Prepared(project.corpus)
    train, folder = corpus.split("train"), predictions_in(project.crf, "train")
    if fold_count(train):  # dev is this very text, and is tagged out of fold already
        write_json(folds_in(project.crf) / "folds.json", {"folds": 0})  # DVC wants an output
        return
    settings = CrfSettings.load(project.part("crf"))
    found = CrfTraining(train, corpus.labels, settings, corpus.layers).out_of_fold()
    save_predictions(folder, "train", train, tag_set(corpus.labels), found)
