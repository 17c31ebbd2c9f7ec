"""Gathers each seed's ballots: its rounds' for the held-out views, and new ones for test."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from tagloom.core.files import atomic_path
from tagloom.core.layout import Layout
from tagloom.core.messages import Message
from tagloom.core.progress import progress_bar
from tagloom.core.switch import write_off
from tagloom.core.translation import tr
from tagloom.models.augment.ballots import HELD_OUT_FILE, save_ballots
from tagloom.models.augment.examples import load_examples
from tagloom.models.augment.view import View
from tagloom.models.augment.vote import Ballot
from tagloom.models.finetuned.settings import fine_tuning_of
from tagloom.models.neural.blueprint import FINAL
from tagloom.project.plan import Plan


def main(project: Layout, variant: str) -> None:
    if fine_tuning_of(project, variant):
        write_off(project.out / "ballots" / variant, Message("no_ballots"))
        return
    test = [example.view for example in load_examples(project.views / variant, "test")]
    for seed in Plan.load(project.part("seeds")).seeds:
        trained = project.trained(variant, seed)
        with atomic_path(project.ballots(variant, seed, "held-out")) as draft:
            shutil.copyfile(trained / HELD_OUT_FILE, draft)
        if test:
            ballots = tagged(test, trained / FINAL, project.vectors / variant)
            save_ballots(project.ballots(variant, seed, "test"), ballots)


def tagged(views: Sequence[View], network: Path, vectors: Path) -> list[Ballot]:
    # Imported late: a run with folds and no test file need not wait for torch.
    from tagloom.encoders.store import VectorStore
    from tagloom.models.neural.decode import predict_views
    from tagloom.models.neural.network import load_network

    with progress_bar(tr("tagging {split}", split="test"), len(views), tr("views")) as bar:
        return predict_views(load_network(network), views, VectorStore(vectors).read, bar.update)
