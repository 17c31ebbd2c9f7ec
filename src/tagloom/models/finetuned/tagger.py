"""Tags with a saved fine-tuned tagger. The pipeline and a saved model both go through it."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from tagloom.core.batching import runs_of
from tagloom.encoders.weights import load_weights
from tagloom.models.encoding import shared_encoder
from tagloom.models.finetuned.blueprint import WEIGHTS_FILE, read_blueprint
from tagloom.models.finetuned.decode import prediction_of
from tagloom.models.finetuned.network import Neighbours, Network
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
        batch, words = list[Neighbours](), 0
        for document in documents:
            sentences = [each.words for each in document.sentences or ()]
            for run in runs_of([*map(len, sentences)], lambda: self._blueprint.context):
                batch.append(sentences[run.start : run.stop])
                if (words := words + sum(map(len, batch[-1]))) >= most:
                    yield from self._predicted(batch)
                    batch, words = [], 0
        yield from self._predicted(batch) if batch else ()

    @torch.inference_mode()
    def _predicted(self, runs: Sequence[Neighbours]) -> list[SentencePrediction]:
        lengths = [len(sentence) for run in runs for sentence in run]
        odds = self._network.heads.log_odds(self._network(runs), lengths)
        chances = np.split((odds + BENEFIT_OF_DOUBT).sigmoid().cpu().numpy(), np.cumsum(lengths))
        return [prediction_of(each, self.labels, self._blueprint.nestings) for each in chances[:-1]]
