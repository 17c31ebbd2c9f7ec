"""Trains one variant with one seed, for each round and for the final fit."""

from tagloom.core.files import atomic_folder
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.encoders.store import VectorStore
from tagloom.models.driver import run_rounds
from tagloom.models.finetuned.learner import FineTuner
from tagloom.models.finetuned.settings import fine_tuning_of
from tagloom.models.finetuned.system import system_of_seed
from tagloom.models.neural.runs import VariantRun
from tagloom.models.neural.settings import TrainSettings


def main(project: Layout, variant: str, seed: str) -> None:
    views, vectors = project.views / variant, project.vectors / variant
    trained = project.trained(variant, int(seed))
    if not (fine_tune := fine_tuning_of(project, variant)):
        settings = TrainSettings.load(project.part("train", variant))
        VariantRun(views, vectors, project.checkpoints, settings, int(seed)).train(trained)
        return
    corpus, encoder = Prepared(views), VectorStore(vectors).record()
    learner = FineTuner(corpus, encoder, fine_tune, int(seed), project.checkpoints)
    with atomic_folder(trained) as draft:
        has_glossary = bool(corpus.glossary())
        system = system_of_seed(draft, variant, int(seed), encoder, fine_tune, has_glossary)
        run_rounds(system, learner, corpus.resampling, seed)
    learner.forget_fits()
