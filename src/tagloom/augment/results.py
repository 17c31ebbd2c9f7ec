"""Votes on a split's ballots, and writes the predictions of each run."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tagloom.augment.examples import load_examples, load_scheme, views_by_sentence
from tagloom.augment.settings import VoteSettings
from tagloom.augment.vote import Ballot, vote
from tagloom.corpus.model import Document
from tagloom.files import write_json
from tagloom.predictions import save_predictions

ALL_SEEDS = "all"


def save_votes(
    destination: Path,
    split: str,
    documents: Sequence[Document],
    views_folder: Path,
    ballots_by_seed: Mapping[int, Sequence[Ballot]],
    settings: VoteSettings,
) -> None:
    views = views_by_sentence(load_examples(views_folder, split))
    tags = load_scheme(views_folder).own_tags
    if settings.across_seeds:
        runs = {ALL_SEEDS: list(ballots_by_seed.values())}
    else:
        runs = {str(seed): [ballots] for seed, ballots in ballots_by_seed.items()}
    for name, voters in runs.items():
        save_predictions(
            destination / name, split, documents, tags, vote(views, voters, tags, settings)
        )
    write_json(destination / "runs.json", list(runs))
