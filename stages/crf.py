"""Trains the CRFsuite tagger."""

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import CrfLearner, crf_system
from tagloom.models.driver import run_rounds


def main(project: Layout) -> None:
    corpus, settings = Prepared(project.corpus), CrfSettings.load(project.part("crf"))
    learner = CrfLearner(corpus.labels, settings, corpus.layers)
    run_rounds(crf_system(project.crf, settings), learner, corpus.resampling)
