"""Tags with a saved fine-tuned tagger. The pipeline and a saved model both go through it."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from tagloom.encoders.weights import load_weights, save_halved
from tagloom.models.encoding import shared_encoder
from tagloom.models.finetuned.blueprint import WEIGHTS_FILE, read_blueprint
from tagloom.models.finetuned.decode import prediction_of
from tagloom.models.finetuned.network import Neighbours, Network, in_batches
from tagloom.models.predictions import SentencePrediction
from tagloom.models.protocol import Loading
from tagloom.text.document import Document

# A small corpus teaches a network to miss spans, and F is highest where the doubtful ones are kept.
BENEFIT_OF_DOUBT = 2.2  # in log-odds: a tenth becomes a half. Saved models depend on it.
CPU_WORDS_AT_ONCE, GPU_WORDS_AT_ONCE = 400, 4_000


class FineTunedTagger:
    def __init__(self, folder: Path, loading: Loading) -> None:
        self._folder, self._blueprint = folder, read_blueprint(folder, loading.encoder)
        self.labels = self._blueprint.labels
        frozen = shared_encoder(self._blueprint.encoder, loading).encoder
        self._network = Network(self._blueprint, frozen)
        load_weights(self._network, folder / WEIGHTS_FILE)
        self._network.eval().tuned.freeze(frozen)

    def save(self, folder: Path) -> None:
        shutil.copytree(self._folder, folder, copy_function=shutil.copyfile)

    def predict(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        most = CPU_WORDS_AT_ONCE if self._network.marks.is_cpu else GPU_WORDS_AT_ONCE
        for runs in in_batches(documents, self._blueprint.context, most):
            yield from self._predicted(runs)

    def save_head(self, path: Path) -> bool:
        if self._network.details:
            path.parent.mkdir(parents=True, exist_ok=True)
            save_halved(self._network.details.head, path)
        return bool(self._network.details)

    @torch.inference_mode()
    def _predicted(self, runs: Sequence[Neighbours]) -> list[SentencePrediction]:
        lengths = [len(sentence) for run in runs for sentence in run]
        odds = self._network.heads.log_odds(words := self._network(runs), lengths)
        chances = np.split((odds + BENEFIT_OF_DOUBT).sigmoid().cpu().numpy(), np.cumsum(lengths))
        found = [
            prediction_of(each, self.labels, self._blueprint.nestings) for each in chances[:-1]
        ]
        if not self._network.details:
            return found
        vectors = self._network.details.narrowed(words).half().cpu().split(lengths)
        return [
            replace(each, vectors=own.numpy()) for each, own in zip(found, vectors, strict=True)
        ]
