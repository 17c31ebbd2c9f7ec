"""Trains one variant with one seed, for each round and for the final fit."""

from tagloom.core.layout import Layout
from tagloom.models.neural.runs import VariantRun
from tagloom.models.neural.settings import TrainSettings


def main(project: Layout, variant: str, seed: str) -> None:
    views, vectors = project.views / variant, project.vectors / variant
    settings = TrainSettings.load(project.part("train", variant))
    run = VariantRun(views, vectors, project.checkpoints, settings, int(seed))
    run.train(project.trained(variant, int(seed)))
