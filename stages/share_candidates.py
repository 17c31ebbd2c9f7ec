"""Sharing, step 2: each pair of labels seen on a span becomes a joint label."""

from pathlib import Path

from stages._stage import run
from tagloom.corpus.store import load_documents, save_documents
from tagloom.sharing.candidates import join_documents
from tagloom.sharing.joint import SIDES, opposite
from tagloom.sharing.status import active_folder, skipped_after

PREPARED = Path("out/corpus")
CROSS = Path("out/sharing/cross-predict")
OUT = Path("out/sharing/candidates")


def main() -> None:
    if skipped_after(CROSS, OUT):
        return
    with active_folder(OUT) as folder:
        for side in SIDES:
            gold = load_documents(PREPARED / side / "train.jsonl")
            predicted = load_documents(CROSS / f"{side}-by-{opposite(side)}" / "train.jsonl")
            save_documents(folder / f"{side}.jsonl", join_documents(gold, predicted, side))


if __name__ == "__main__":
    run(main)
