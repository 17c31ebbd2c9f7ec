"""Predicts each fold of the training split from the others, on the stored vectors."""

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.models.neural.settings import FoldSettings
from tagloom.models.systems import folds_in


def main(project: Layout, variant: str) -> None:
    plan, system = FoldSettings.load(project.part("folds", variant)), project.variants / variant
    write_json(folds_in(system) / "folds.json", {"folds": plan.folds})
    if plan.train is None or plan.vote is None:
        return
    # Imported late: most runs have no folds, and need not wait for torch.
    from tagloom.corpus.folds import sentence_folds
    from tagloom.corpus.prepared import Prepared
    from tagloom.models.neural.runs import VariantRuns
    from tagloom.models.neural.system import save_votes

    train, views = Prepared(project.corpus).split("train"), project.views / variant
    folds = sentence_folds(train, plan.folds)
    runs = VariantRuns(views, project.vectors / variant, project.checkpoints)
    ballots = {seed: runs.out_of_fold(folds, plan.train, seed) for seed in sorted(plan.seeds)}
    save_votes(system, "train", train, views, ballots, plan.vote)
