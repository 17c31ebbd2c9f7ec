"""Trains one variant with one seed."""

from pathlib import Path

from stages._stage import CHECKPOINTS, run, settings
from tagloom.neural.runs import VariantRuns
from tagloom.neural.settings import TrainSettings


def main(variant: str, seed: int) -> None:
    runs = VariantRuns(Path("out/views", variant), Path("out/vectors", variant), CHECKPOINTS)
    training = settings(TrainSettings, f"variants/{variant}/train")
    runs.train(training, seed, Path(f"out/trained/{variant}/{seed}"))


if __name__ == "__main__":
    run(main)
