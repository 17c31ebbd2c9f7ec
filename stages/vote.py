"""Joins the predictions for each sentence's views."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.augment.ballots import load_ballots
from tagloom.augment.results import save_votes
from tagloom.augment.settings import VoteSettings
from tagloom.corpus.store import load_documents


def main(variant: str) -> None:
    voting = settings(VoteSettings, f"variants/{variant}/vote")
    for split in ("dev", "test"):
        files = Path("out/ballots", variant).glob(f"*/{split}.safetensors")
        by_seed = {int(path.parent.name): path for path in files}
        ballots = {seed: load_ballots(by_seed[seed]) for seed in sorted(by_seed)}
        documents = load_documents(Path(f"out/corpus/a/{split}.jsonl"))
        destination, views = Path("out/predictions", variant), Path("out/views", variant)
        save_votes(destination, split, documents, views, ballots, voting)


if __name__ == "__main__":
    run(main)
