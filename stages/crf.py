"""Trains the CRFsuite tagger, and tags the dev and test splits."""

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import save_crf
from tagloom.models.crf.training import CrfTraining


def main(project: Layout) -> None:
    corpus, settings = Prepared(project.corpus), CrfSettings.load(project.part("crf"))
    splits = {split: corpus.split(split) for split in ("dev", "test")}
    training = CrfTraining(corpus.trained(), corpus.labels, settings, corpus.layers)
    save_crf(project.crf, training.fit(), settings, splits, training.held_out(splits["dev"]))
