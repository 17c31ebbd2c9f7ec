"""Trains the CRFsuite tagger again, with the glossary as evidence."""

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import NAME, CrfLearner, crf_system
from tagloom.models.driver import run_rounds
from tagloom.text.glossary import Glossary


def main(project: Layout) -> None:
    corpus, settings = Prepared(project.corpus), CrfSettings.load(project.part("crf"))
    name = f"{NAME} + glossary"
    system = crf_system(
        project.glossary_crf, settings, name=name, title=name, entry=("glossary",), against=NAME
    )
    learner = CrfLearner(corpus.labels, settings, corpus.layers, Glossary(corpus.glossary()))
    run_rounds(system, learner, corpus.resampling)
