"""A saved student, and its forward pass in numpy: a layer over each word alone, then a BiLSTM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from tagloom.core.stored import COPY_MODEL_AGAIN, StoredFormat
from tagloom.models.crf.features import token_features
from tagloom.models.fast.pieces import Floats, Pieces
from tagloom.models.lattice import steps_of

_FORMAT = StoredFormat(2, COPY_MODEL_AGAIN)
_DESCRIPTION, _WEIGHTS = "fast.json", "weights.safetensors"
# No feature names the word itself: a student that has one leans on it, and fails on new words.
FEATURES = ("shape=", "types=", "length=", "pattern=", "suffix1=", "suffix2=")


def features_of(word: str) -> list[str]:
    """Some of the CRF's, which saved models already depend on."""
    return [each for each in chain(*token_features((word, None))) if each.startswith(FEATURES)]


def feature_rows(words: Sequence[str], numbers: dict[str, int]) -> NDArray[np.intp]:
    """(words, FEATURES). Row 0 stands for none."""
    filler = [0] * len(FEATURES)
    known = ([numbers.get(each, 0) for each in features_of(word)] for word in words)
    return np.array([(each + filler)[: len(FEATURES)] for each in known], np.intp)


@dataclass(frozen=True)
class Student:
    """`weights` has:

    features            (features + 1, spelling)
    word, word_bias     (3 * pieces' width + spelling, width), (width,)
    gates, gate_bias    (2, width, 4 * hidden), (2, 4 * hidden): forwards, then backwards
    recurrent           (2, hidden, 4 * hidden). The gates are input, forget, output and cell
    output, output_bias (2, hidden, layers * tags), (layers * tags,)
    """

    labels: list[str]
    layers: int
    features: list[str]
    pieces: Pieces
    weights: dict[str, Floats]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.features, 1)}

    @cached_property
    def _halves(self) -> Floats:
        """sigmoid(x) is (1 + tanh(x / 2)) / 2, so one tanh serves all four gates."""
        hidden = self.weights["recurrent"].shape[1]
        return np.repeat(np.array([0.5, 0.5, 0.5, 1], np.float32), hidden)

    @cached_property
    def _halved(self) -> list[Floats]:
        return [self.weights[name] * self._halves for name in ("gates", "gate_bias", "recurrent")]

    def word_vectors(self, words: Sequence[str]) -> Floats:
        weights = self.weights
        spelling = weights["features"][feature_rows(words, self._numbers)].sum(axis=1)
        given = np.concatenate([self.pieces.read(words), spelling], axis=1)
        vectors: Floats = np.maximum(given @ weights["word"] + weights["word_bias"], 0)
        return vectors

    def scores(self, vectors: Floats, words: NDArray[np.intp], lengths: Sequence[int]) -> Floats:
        """(words, layers * tags), for sentences end to end. `words` are rows of `vectors`."""
        steps, ends = steps_of(lengths), np.cumsum(lengths)
        mirrored = np.repeat(2 * ends - np.asarray(lengths) - 1, lengths) - np.arange(len(words))
        rows, counts = np.concatenate(steps), list(map(len, steps))
        scores: Floats = np.tile(self.weights["output_bias"], (len(words), 1))
        for way, places in enumerate((rows, mirrored[rows])):
            scores[places] += self._read(way, vectors, words[places], counts)
        return scores

    def _read(
        self, way: int, vectors: Floats, words: NDArray[np.intp], counts: list[int]
    ) -> Floats:
        """One direction's scores. `words` go position by position, so many to each of `counts`.

        It works in place: fresh arrays would cost a third of the time, in page faults.
        """
        inward, bias, recurrent = (each[way] for each in self._halved)
        output, hidden = self.weights["output"][way], len(recurrent)
        table = vectors @ inward
        table += bias
        all_gates, carried = np.empty((2, counts[0], 4 * hidden), np.float32)
        cells, states = np.zeros((2, counts[0], hidden), np.float32)
        scores, done = np.empty((len(words), output.shape[1]), np.float32), 0
        for count in counts:
            gates, cell, state = all_gates[:count], cells[:count], states[:count]
            table.take(words[done : done + count], axis=0, out=gates, mode="clip")
            if done:
                gates += np.matmul(state, recurrent, out=carried[:count])
            np.tanh(gates, out=gates)
            gates *= self._halves
            gates += 1 - self._halves
            cell *= gates[:, hidden : 2 * hidden]
            cell += np.multiply(gates[:, :hidden], gates[:, 3 * hidden :], out=state)
            np.tanh(cell, out=state)
            state *= gates[:, 2 * hidden : 3 * hidden]
            np.matmul(state, output, out=scores[done : done + count])
            done += count
        return scores

    def save(self, folder: Path) -> None:
        fields = {"labels": self.labels, "layers": self.layers, "features": self.features}
        _FORMAT.write(folder / _DESCRIPTION, fields)
        (folder / _WEIGHTS).write_bytes(save(self.weights))
        self.pieces.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        fields = _FORMAT.load(folder / _DESCRIPTION, dict)
        return cls(**fields, pieces=Pieces.load(folder), weights=load_file(folder / _WEIGHTS))
