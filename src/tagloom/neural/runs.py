"""A variant's stored examples and vectors, and the runs that train and predict on them."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagloom.augment.examples import PADS_FILE, Example, load_examples, load_scheme
from tagloom.augment.vote import Ballot
from tagloom.encoding.store import RECORD_FILE, VectorStore
from tagloom.files import atomic_folder, write_json
from tagloom.neural.blueprint import Blueprint
from tagloom.neural.checkpoint import checkpoint_path
from tagloom.neural.decode import predict_views
from tagloom.neural.network import Network, save_network
from tagloom.neural.settings import TrainSettings
from tagloom.neural.train import train_network


class VariantRuns:
    def __init__(self, views: Path, vectors: Path, checkpoints: Path) -> None:
        self._views, self._checkpoints = views, checkpoints
        self._store = VectorStore(vectors)

    def train(self, settings: TrainSettings, seed: int, destination: Path) -> None:
        network, curve = self._fit(self._training_examples(), settings, seed, part="all")
        with atomic_folder(destination) as draft:
            save_network(draft, network)
            write_json(draft / "curve.json", curve)
            shutil.copyfile(self._views / PADS_FILE, draft / PADS_FILE)

    def out_of_fold(
        self, folds: NDArray[np.int64], settings: TrainSettings, seed: int
    ) -> list[Ballot]:
        """A ballot for each training view, from a network that never saw its sentence's labels."""
        examples, tagged = self._training_examples(), load_examples(self._views, "train")
        ballots: dict[int, Ballot] = {}
        for fold in range(folds.max() + 1):
            held_out = set(np.flatnonzero(folds == fold).tolist())
            rest = [each for each in examples if held_out.isdisjoint((each.sentence, *each.donors))]
            network, _ = self._fit(rest, settings, seed, part=sorted(held_out))
            places = [at for at, each in enumerate(tagged) if each.sentence in held_out]
            found = predict_views(network, [tagged[at].view for at in places], self._store.read)
            ballots.update(zip(places, found, strict=True))
        return [ballots[at] for at in range(len(tagged))]

    def _training_examples(self) -> list[Example]:
        return load_examples(self._views, "train") + load_examples(self._views, "extra")

    def _fit(
        self, examples: Sequence[Example], settings: TrainSettings, seed: int, part: object
    ) -> tuple[Network, list[dict[str, float]]]:
        scheme, record = load_scheme(self._views), self._store.record()
        inputs = [*sorted(self._views.iterdir()), self._store.folder / RECORD_FILE]
        checkpoint = checkpoint_path(self._checkpoints, inputs, [settings.model_dump(), seed, part])
        blueprint = Blueprint(scheme=scheme, encoder=record, train=settings)
        dev = load_examples(self._views, "dev")
        return train_network(blueprint, examples, dev, self._store.read, seed, checkpoint)
