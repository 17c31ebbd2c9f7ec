"""Trains a variant's network for each fit, on its stored examples and vectors.

A round's network is large, so it predicts its held-out views at once, at every penalty, and
most are then dropped. A finished fit is kept on disk, so that a stopped run does not repeat it.
"""

import shutil
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import astuple
from functools import partial
from pathlib import Path

import numpy as np

from tagloom.core.code import code_hash
from tagloom.core.files import atomic_folder, digest_of, read_json, write_json
from tagloom.core.translation import tr
from tagloom.corpus.resampling import round_seed, tuning_rounds
from tagloom.encoders.passage import content_key
from tagloom.encoders.store import RECORD_FILE, VectorStore
from tagloom.models.augment.ballots import HELD_OUT_FILE, load_ballots, save_ballots
from tagloom.models.augment.examples import (
    NO_SENTENCE,
    PADS_FILE,
    Example,
    load_examples,
    load_fits,
    load_scheme,
    training_folder,
)
from tagloom.models.augment.vote import Ballot
from tagloom.models.neural.balance import PENALTIES, choose_penalty, penalised, save_penalised
from tagloom.models.neural.blueprint import (
    BLUEPRINT_FILE,
    FINAL,
    FIRST_ROUND,
    WEIGHTS_FILE,
    Blueprint,
)
from tagloom.models.neural.decode import emissions_of
from tagloom.models.neural.dev import count_spans, decoded
from tagloom.models.neural.helper import can_help, half_the_cores, meanwhile
from tagloom.models.neural.network import Network, save_weights
from tagloom.models.neural.settings import TrainSettings
from tagloom.models.neural.train import new_state, train_network
from tagloom.text.glossary import GLOSSARY_FILE
from tagloom.text.scores import Counts

HELPED_WORDS = 2000  # fewer are trained on before a second process has started
_RECORD = "fold.json"


class VariantRun:
    """One variant with one seed. A fit is known by its number, and the last is the final one."""

    def __init__(
        self, views: Path, vectors: Path, checkpoints: Path, settings: TrainSettings, seed: int
    ) -> None:
        self._arguments = views, vectors, checkpoints, settings, seed
        self._views, self._settings, self._seed = views, settings, seed
        self._store, self._fits = VectorStore(vectors), load_fits(views)
        self._held_out = load_examples(views, "held-out")
        self._final = len(self._fits) - 1
        self._penalties = PENALTIES if settings.balance else PENALTIES[:1]
        # Named by inputs, settings and code, so that no other run can pick one up.
        inputs = [*sorted(views.rglob("*.json")), vectors / RECORD_FILE]
        named = [*map(digest_of, inputs), settings.model_dump(), seed, code_hash(__name__)]
        self._finished = [checkpoints / content_key([named, fit.name]) for fit in self._fits]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A second process opens the folders itself."""
        return VariantRun, self._arguments

    def train(self, destination: Path) -> None:
        self._fit_all()
        penalties = self._chosen_penalties()
        ballots: dict[int, Ballot] = {}
        for number, fit in enumerate(self._fits):
            if fit.predicts:
                found = load_ballots(self._finished[number] / f"{penalties[number]}.safetensors")
                ballots.update(zip(self._predicted_by(number), found, strict=True))
        with atomic_folder(destination) as draft:
            save_ballots(draft / HELD_OUT_FILE, [ballots[at] for at in sorted(ballots)])
            write_json(draft / "curve.json", read_json(self._finished[0] / _RECORD)["curve"])
            for number, name in {0: FIRST_ROUND, self._final: FINAL}.items():
                source, kept = self._finished[number], draft / name
                write_json(kept / BLUEPRINT_FILE, blueprint := read_json(source / BLUEPRINT_FILE))
                scheme = Blueprint.of(blueprint).scheme
                save_penalised(
                    source / WEIGHTS_FILE, scheme, penalties[number], kept / WEIGHTS_FILE
                )
                shutil.copyfile(self._views / PADS_FILE, kept / PADS_FILE)
        for folder in self._finished:
            shutil.rmtree(folder)

    def _chosen_penalties(self) -> list[float]:
        rounds = [f for f, fit in zip(self._finished, self._fits, strict=True) if fit.predicts]
        counts = np.array(
            [read_json(e / _RECORD)["counts"] for e in rounds]
        )  # (rounds, penalties, 3)
        totals = (counts[tuning_rounds(n, len(rounds))].sum(axis=0) for n in range(len(self._fits)))
        return [
            choose_penalty({p: Counts(*row) for p, row in zip(self._penalties, each, strict=True)})
            for each in totals
        ]

    def _fit_all(self) -> None:
        words = sum(len(each.view) for each in load_examples(self._views, "train"))
        helped = self._final > 0 and words >= HELPED_WORDS and can_help()
        theirs = range(0, self._final, 2) if helped else ()
        with half_the_cores() if helped else nullcontext():
            with meanwhile(partial(self._fit_each, theirs)) if helped else nullcontext():
                self._fit_each([each for each in range(len(self._fits)) if each not in theirs])
            self._fit_each(theirs)  # those that the second process failed at

    def _fit_each(self, numbers: Sequence[int]) -> None:
        for done, number in enumerate(numbers, 1):
            title = tr("training (round {number} of {count})", number=done, count=len(numbers))
            if not self._finished[number].exists():
                self._fit(number, title if numbers[1:] else tr("training"))

    def _fit(self, number: int, title: str) -> None:
        settings, fit, finished = self._settings, self._fits[number], self._finished[number]
        folder, learned = training_folder(self._views, fit.name), {*fit.learns, NO_SENTENCE}
        examples = load_examples(folder, "train") + load_examples(folder, "extra")
        examples = [each for each in examples if learned.issuperset((each.sentence, *each.donors))]
        held_out = [self._held_out[at] for at in self._predicted_by(number)]
        seed = self._seed if number == self._final else round_seed(self._seed, number)
        glossary = read_json(self._views / GLOSSARY_FILE)
        state = new_state(load_scheme(folder), self._store.record(), settings, seed, glossary)
        watched, checkpoint = [] if number else held_out, finished.with_suffix(".safetensors")
        network, curve = train_network(
            state, examples, watched, self._store.read, seed, checkpoint, title
        )
        with atomic_folder(finished) as draft:
            counts = self._save_ballots(network, held_out, draft) if held_out else []
            write_json(draft / _RECORD, {"curve": curve, "counts": list(map(astuple, counts))})
            if number in (0, self._final):
                described = network.blueprint.model_dump() | {"train": settings.model_dump()}
                write_json(draft / BLUEPRINT_FILE, described)
                save_weights(network, draft / WEIGHTS_FILE)

    def _predicted_by(self, number: int) -> list[int]:
        """The places of a fit's views among the held-out ones."""
        sentences = set(self._fits[number].predicts)
        return [at for at, each in enumerate(self._held_out) if each.sentence in sentences]

    def _save_ballots(
        self, network: Network, examples: Sequence[Example], folder: Path
    ) -> list[Counts]:
        """A file for each penalty. Returns how well each did."""
        scheme, counts = network.blueprint.scheme, []
        batches = list(emissions_of(network, [each.view for each in examples], self._store.read))
        order = np.argsort([at for places, _ in batches for at in places])
        scored = [([examples[at] for at in places], emissions) for places, emissions in batches]
        for penalty in self._penalties:
            found = decoded(network, penalised(scored, scheme, penalty))
            ballots = [found[at] for at in order]
            save_ballots(folder / f"{penalty}.safetensors", ballots)
            counts.append(count_spans(examples, ballots, scheme.own_tags))
        return counts
