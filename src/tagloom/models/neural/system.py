"""Writes a variant as a system: its seeds' votes, and the tagger behind each run."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tagloom.core.files import read_json
from tagloom.core.messages import Message
from tagloom.models.augment.examples import load_examples, load_scheme, views_by_sentence
from tagloom.models.augment.settings import VoteSettings
from tagloom.models.augment.vote import Ballot, vote
from tagloom.models.neural.blueprint import APART_FILE
from tagloom.models.neural.export import export_neural
from tagloom.models.neural.settings import Variant
from tagloom.models.predictions import save_predictions
from tagloom.models.systems import System, predictions_in
from tagloom.text.document import Document

BASELINE = "baseline"


def _runs(seeds: Sequence[int], voting: VoteSettings) -> dict[str, Sequence[int]]:
    return {"all": seeds} if voting.across_seeds else {str(seed): [seed] for seed in seeds}


def save_votes(
    system: Path,
    split: str,
    documents: Sequence[Document],
    views_folder: Path,
    ballots: Mapping[int, Sequence[Ballot]],
    voting: VoteSettings,
) -> None:
    """`ballots` is by seed."""
    views = views_by_sentence(load_examples(views_folder, split))
    tags = load_scheme(views_folder).own_tags
    for run, seeds in _runs(list(ballots), voting).items():
        found = vote(views, [ballots[seed] for seed in seeds], tags, voting)
        save_predictions(predictions_in(system, split, run), split, documents, tags, found)


def load_variant(parts: Path) -> Variant:
    return Variant(**{part: read_json(parts / f"{part}.json") for part in Variant.model_fields})


def describe_variant(folder: Path, name: str, variant: Variant, seeds: Sequence[int]) -> System:
    views = variant.views
    traits = [
        (Message(views.method), True),
        (Message("vote", {"views": views.n_aug}), views.n_aug > 1),
        (Message("reuse"), views.vectors == "reuse"),
        (Message("glossary"), views.glossary),
        (Message("tuned"), variant.encoder.tune_layers),
        (Message(views.other), views.other != "none"),
        (Message("across_seeds"), variant.vote.across_seeds),
    ]
    return System(
        folder=folder,
        name=name,
        # Reused vectors are another method than the paper's, so the title always says so.
        title=f"{name} (reused vectors)" if views.vectors == "reuse" else name,
        kind="neural",
        about=[trait for trait, holds in traits if holds],
        entry=("variants", name),
        against=None if name == BASELINE else BASELINE,
        runs=list(_runs(seeds, variant.vote)),
    )


def save_variant(system: System, trained: Mapping[int, Path], settings: Path) -> None:
    """`trained` holds each seed's network, and `settings` the variant's parts of params.yaml."""
    runs = _runs(list(trained), VoteSettings.load(settings / "vote.json"))
    for run, seeds in runs.items():
        system.tagger(run).mkdir(parents=True)
        described = export_neural([trained[seed] for seed in seeds], settings, system.tagger(run))
        if (trained[seeds[0]] / APART_FILE).is_file():
            export_neural(
                [trained[seed] for seed in seeds], settings, system.apart(run), APART_FILE
            )
        system.settings[run] = described | {"seeds": list(seeds)}
    system.curves = {str(seed): read_json(each / "curve.json") for seed, each in trained.items()}
    system.save()
