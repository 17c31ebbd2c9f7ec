"""Predicts each fold of the training split from the others, on the stored vectors."""

from pathlib import Path

from stages._stage import CHECKPOINTS, run, settings
from tagloom.files import write_json
from tagloom.neural.settings import FoldSettings


def main(variant: str) -> None:
    plan = settings(FoldSettings, f"variants/{variant}/folds")
    destination, views = Path("out/folds", variant), Path("out/views", variant)
    if plan.train is None or plan.vote is None:
        write_json(destination / "runs.json", [])
        return
    # Imported late: most runs have no folds, and need not wait for torch.
    from tagloom.augment.results import save_votes
    from tagloom.corpus.folds import sentence_folds
    from tagloom.corpus.store import load_documents
    from tagloom.neural.runs import VariantRuns

    documents = load_documents(Path("out/corpus/a/train.jsonl"))
    folds = sentence_folds(documents, plan.folds)
    runs = VariantRuns(views, Path("out/vectors", variant), CHECKPOINTS)
    ballots = {seed: runs.out_of_fold(folds, plan.train, seed) for seed in plan.seeds}
    save_votes(destination, "train", documents, views, ballots, plan.vote)


if __name__ == "__main__":
    run(main)
