"""Trains a student on lessons, in torch."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import nn

from tagloom.core.batching import in_order_batches
from tagloom.core.progress import progress_bar
from tagloom.core.translation import tr
from tagloom.corpus.resampling import Fit
from tagloom.encoders.device import best_device
from tagloom.encoders.dropout import Dropout
from tagloom.models.fast.lessons import Lesson, gold_lessons, mixed, word_count
from tagloom.models.fast.pieces import Floats, Pieces
from tagloom.models.fast.settings import FastSettings
from tagloom.models.fast.student import Student, feature_rows, features_of
from tagloom.models.fast.tagger import FastTagger
from tagloom.models.neural.bilstm import BiLstm
from tagloom.text.tags import tag_set

SPELLING_WIDTH = 48
MOST_FEATURES, LEAST_USES = 20_000, 4
DROPOUT, FEATURE_DROPOUT = 0.4, 0.3
LEARNING_RATE, WEIGHT_DECAY, WARM_UP = 0.004, 0.05, 0.05
BATCH_WORDS = 100, 800  # the least and the most
UPDATES = 1_500  # few words get smaller batches, and up to three times the passes, to reach this


class StudentNetwork(nn.Module):
    def __init__(self, pieces: int, features: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.features = nn.Embedding(features + 1, SPELLING_WIDTH, padding_idx=0)
        self.features.weight.data *= 0.1
        self.word = nn.Linear(pieces + SPELLING_WIDTH, hidden * 3 // 2)
        self.lstm = BiLstm(self.word.out_features, hidden)
        self.output = nn.Linear(2 * hidden, outputs)
        self.dropout = Dropout(DROPOUT)

    def forward(
        self,
        pieces: torch.Tensor,
        features: torch.Tensor,
        words: torch.Tensor,
        lengths: torch.Tensor,
    ) -> torch.Tensor:
        """(words, outputs). `words` are rows of the first two, which have each word once."""
        if self.training:
            features = features * (
                torch.rand(features.shape, device=words.device) > FEATURE_DROPOUT
            )
        given = torch.cat([self.dropout(pieces), self.features(features).sum(dim=1)], dim=1)
        vectors = self.dropout(self.word(given).relu().index_select(0, words))
        is_word = torch.arange(int(lengths.max()), device=words.device) < lengths[:, None]
        scores: torch.Tensor = self.output(
            self.dropout(self.lstm(vectors, lengths).transpose(0, 1)[is_word])
        )
        return scores

    def weights(self) -> dict[str, Floats]:
        """As `Student` holds them."""

        def both(name: str) -> torch.Tensor:
            pair = torch.stack(
                [getattr(each, name) for each in (self.lstm.ahead, self.lstm.behind)]
            )
            opening, forget, cell, closing = pair.chunk(4, dim=1)
            return torch.cat([opening, forget, closing, cell], dim=1)

        named = {
            "features": self.features.weight,
            "word": self.word.weight.T,
            "word_bias": self.word.bias,
            "gates": both("weight_ih_l0").mT,
            "gate_bias": both("bias_ih_l0") + both("bias_hh_l0"),
            "recurrent": both("weight_hh_l0").mT,
            "output": torch.stack(self.output.weight.T.chunk(2)),
            "output_bias": self.output.bias,
        }
        return {name: each.detach().cpu().contiguous().numpy() for name, each in named.items()}


@dataclass(frozen=True)
class StudentLearner:
    taught: Sequence[Lesson]  # by the teacher
    pieces: Pieces
    labels: list[str]
    layers: int
    settings: FastSettings

    def fit(self, fits: Sequence[Fit]) -> Iterator[FastTagger]:
        for fit in fits:
            whole = [each for each in fit.learns if not each.unchecked(self.labels)]
            lessons = mixed(gold_lessons(whole, tag_set(self.labels), self.layers), self.taught)
            yield FastTagger(train_student(lessons, self.pieces, self.labels, self.settings))


def train_student(
    lessons: Sequence[Lesson], pieces: Pieces, labels: list[str], settings: FastSettings
) -> Student:
    device, uses = best_device(), Counter(word for each in lessons for word in each.words)
    features, numbers = _usual_features(uses), {word: at for at, word in enumerate(uses)}
    rows = torch.from_numpy(feature_rows([*uses], {f: n for n, f in enumerate(features, 1)}))
    vectors = torch.from_numpy(
        np.concatenate(
            [pieces.read(part).astype(np.float16) for part in in_order_batches([*uses], 50_000)]
        )
    )
    _, layers, tags = lessons[0].targets.shape
    torch.manual_seed(1)
    network = StudentNetwork(vectors.shape[1], len(features), settings.hidden, layers * tags).to(
        device
    )
    words = settings.passes * word_count(lessons)
    size = min(BATCH_WORDS[1], max(BATCH_WORDS[0], 3 * words // UPDATES))
    updates = max(words // size, min(UPDATES, 3 * words // size), 2)
    optimiser = torch.optim.AdamW(
        network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: min((done + 1) / (WARM_UP * updates), 1 - done / updates)
    )
    with progress_bar(tr("training"), updates, tr("updates")) as bar:
        for batch in islice(_batches(lessons, size), updates):
            named = torch.tensor([numbers[word] for each in batch for word in each.words])
            distinct, places = torch.unique(named, return_inverse=True)
            lengths = torch.tensor([len(each.words) for each in batch])
            given = (vectors[distinct].float(), rows[distinct], places, lengths)
            scores = network(*(each.to(device) for each in given)).view(-1, tags)
            targets = torch.from_numpy(np.concatenate([each.targets for each in batch]))
            optimiser.zero_grad()
            loss = nn.functional.cross_entropy(scores, targets.to(scores).view(-1, tags))
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            bar.update()
    return Student(labels, layers, features, pieces, network.weights())


def _usual_features(uses: Counter[str]) -> list[str]:
    counts = Counter[str]()
    for word, count in uses.items():
        counts.update(dict.fromkeys(features_of(word), count))
    return [name for name, count in counts.most_common(MOST_FEATURES) if count >= LEAST_USES]


def _batches(lessons: Sequence[Lesson], words: int) -> Iterator[Sequence[Lesson]]:
    """Without end, each of sentences of like length."""
    chance = random.Random(1)
    while True:
        ordered = sorted(lessons, key=lambda each: len(each) * chance.uniform(0.9, 1.1))
        batches = list(in_order_batches(ordered, words))
        yield from chance.sample(batches, len(batches))
