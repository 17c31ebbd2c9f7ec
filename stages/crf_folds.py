"""Tags the training split out of fold, for the review list."""

from tagloom.corpus.folds import fold_count
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.tags import tag_set
from tagloom.crf.settings import CrfSettings
from tagloom.crf.training import CrfTraining
from tagloom.files import write_json
from tagloom.layout import Layout
from tagloom.predictions import save_predictions
from tagloom.systems import folds_in, predictions_in


def main(project: Layout) -> None:
    corpus = Prepared(project.corpus)
    train, folder = corpus.split("train"), predictions_in(project.crf, "train")
    if fold_count(train):  # dev is this very text, and is tagged out of fold already
        write_json(folds_in(project.crf) / "folds.json", {"folds": 0})  # DVC wants an output
        return
    settings = CrfSettings.load(project.part("crf"))
    found = CrfTraining(train, corpus.labels, settings, corpus.layers).out_of_fold()
    save_predictions(folder, "train", train, tag_set(corpus.labels), found)
