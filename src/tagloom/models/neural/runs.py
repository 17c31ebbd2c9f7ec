"""A variant's stored examples and vectors, and the runs that train and predict on them."""

import shutil
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.torch import load_file

from tagloom.core.code import code_hash
from tagloom.core.files import atomic_folder, digest_of, read_json, write_json
from tagloom.core.translation import marked, tr
from tagloom.corpus.folds import APART
from tagloom.encoders.passage import content_key
from tagloom.encoders.store import RECORD_FILE, VectorStore
from tagloom.models.augment.ballots import HELD_OUT_FILE, save_ballots
from tagloom.models.augment.examples import (
    FOLDS_FILE,
    PADS_FILE,
    Example,
    load_examples,
    load_scheme,
)
from tagloom.models.augment.vote import Ballot
from tagloom.models.neural.balance import PENALTIES, penalise
from tagloom.models.neural.blueprint import APART_FILE, BLUEPRINT_FILE, WEIGHTS_FILE
from tagloom.models.neural.decode import predict_views
from tagloom.models.neural.held_out import Curve, join_folds, save_fold
from tagloom.models.neural.helper import can_help, half_the_cores, meanwhile
from tagloom.models.neural.network import Network, save_weights
from tagloom.models.neural.settings import TrainSettings
from tagloom.models.neural.train import new_state, train_network
from tagloom.text.glossary import GLOSSARY_FILE

HELPED_WORDS = 2000  # fewer are trained on before a second process has started
_SEEDS_APART = 1000


def _penalties(settings: TrainSettings) -> Sequence[float]:
    return PENALTIES if settings.balance else PENALTIES[:1]


def _round(number: int, count: int) -> str:
    return tr("training, round {number} of {count},", number=number, count=count)


class VariantRuns:
    def __init__(self, views: Path, vectors: Path, checkpoints: Path) -> None:
        self._views, self._checkpoints = views, checkpoints
        self._store = VectorStore(vectors)
        self._examples = load_examples(views, "train") + load_examples(views, "extra")
        self._dev = load_examples(views, "dev")
        self._folds: dict[str, list[int]] = read_json(views / FOLDS_FILE)
        inputs = [*sorted(views.iterdir()), self._store.folder / RECORD_FILE]
        self._digests = list(map(digest_of, inputs))

    def __reduce__(self) -> tuple[type, tuple[Path, ...]]:
        """A helper opens the folders itself."""
        return VariantRuns, (self._views, self._store.folder, self._checkpoints)

    def train(self, settings: TrainSettings, seed: int, destination: Path) -> None:
        """Where dev is training text, its out-of-fold ballots are saved too."""
        ballots: list[Ballot] = []
        folds = range(1 + max(self._folds.get("train", [-1])))
        finished = [self._scratch(settings, seed, f"fold {fold}") for fold in folds]
        if folds:
            network = self._with_folds(dict(enumerate(finished)), settings, seed)
            tagged = [self._folds["dev"][each.sentence] for each in self._dev]
            ballots, penalties, curve = join_folds(finished, tagged, _penalties(settings))
            penalise(network, penalties[-1])
        else:
            network, curve = self._fit(set(), self._dev, settings, seed)
        described = network.blueprint.model_dump() | {"train": settings.model_dump()}
        with atomic_folder(destination) as draft:
            write_json(draft / BLUEPRINT_FILE, described)
            save_weights(network, draft / WEIGHTS_FILE)
            write_json(draft / "curve.json", curve)
            shutil.copyfile(self._views / PADS_FILE, draft / PADS_FILE)
            if ballots:
                save_ballots(draft / HELD_OUT_FILE, ballots)
                network.load_state_dict(load_file(finished[APART] / APART_FILE))
                penalise(network, penalties[APART])
                save_weights(network, draft / APART_FILE)
        for folder in finished:
            shutil.rmtree(folder)

    def out_of_fold(
        self, folds: NDArray[np.int64], settings: TrainSettings, seed: int
    ) -> list[Ballot]:
        """A ballot for each training view, from a network that never saw its sentence's labels."""
        tagged = load_examples(self._views, "train")
        ballots: dict[int, Ballot] = {}
        for fold in range(folds.max() + 1):
            held_out = set(np.flatnonzero(folds == fold).tolist())
            network, _ = self._fit(held_out, self._dev, settings, seed)
            places = [at for at, each in enumerate(tagged) if each.sentence in held_out]
            found = predict_views(network, [tagged[at].view for at in places], self._store.read)
            ballots.update(zip(places, found, strict=True))
        return [ballots[at] for at in range(len(tagged))]

    def _with_folds(self, folders: dict[int, Path], settings: TrainSettings, seed: int) -> Network:
        """Fill each fold's folder, and return a network that trained on all the folds."""
        helped = sum(len(each.view) for each in self._examples) >= HELPED_WORDS and can_help()
        theirs = {fold: folder for fold, folder in folders.items() if helped and fold % 2 == 0}
        own = {fold: folder for fold, folder in folders.items() if fold not in theirs}
        job = partial(self._fit_folds, theirs, settings, seed)
        with half_the_cores() if helped else nullcontext():
            with meanwhile(job) if helped else nullcontext():
                self._fit_folds(own, settings, seed)
                network, _ = self._fit(
                    set(), [], settings, seed, _round(len(own) + 1, len(own) + 1)
                )
            self._fit_folds(theirs, settings, seed)
        return network

    def _fit_folds(self, folders: dict[int, Path], settings: TrainSettings, seed: int) -> None:
        plain = settings.model_copy(update={"balance": False})
        for number, (fold, folder) in enumerate(folders.items(), 1):
            if not folder.exists():
                held_out = {at for at, each in enumerate(self._folds["train"]) if each == fold}
                own = [each for each in self._dev if self._folds["dev"][each.sentence] == fold]
                # A seed for each fold, so that their differences show the luck of training.
                own_seed, title = (seed + 1) * _SEEDS_APART + fold, _round(number, len(folders) + 1)
                fitted = self._fit(held_out, [] if fold else own, plain, own_seed, title)
                save_fold(
                    folder, *fitted, own, self._store.read, _penalties(settings), fold == APART
                )
                del fitted  # or two networks would be in memory

    def _fit(
        self,
        held_out: set[int],
        dev: Sequence[Example],
        settings: TrainSettings,
        seed: int,
        title: str = marked("training"),
    ) -> tuple[Network, Curve]:
        """On all but the `held_out` sentences."""
        rest = [e for e in self._examples if held_out.isdisjoint((e.sentence, *e.donors))]
        checkpoint = self._scratch(settings, seed, sorted(held_out)).with_suffix(".safetensors")
        glossary = read_json(self._views / GLOSSARY_FILE)
        state = new_state(load_scheme(self._views), self._store.record(), settings, seed, glossary)
        return train_network(state, rest, dev, self._store.read, seed, checkpoint, title)

    def _scratch(self, settings: TrainSettings, seed: int, part: object) -> Path:
        """Named by inputs, settings and code, so that no other run can pick it up."""
        named = [*self._digests, settings.model_dump(), seed, part, code_hash(__name__)]
        return self._checkpoints / content_key(named)
