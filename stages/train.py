"""Trains one variant with one seed."""

from tagloom.core.layout import Layout
from tagloom.models.neural.runs import VariantRuns
from tagloom.models.neural.settings import TrainSettings


def main(project: Layout, variant: str, seed: str) -> None:
    runs = VariantRuns(project.views / variant, project.vectors / variant, project.checkpoints)
    settings = TrainSettings.load(project.part("train", variant))
    runs.train(settings, int(seed), project.network(variant, int(seed)))
