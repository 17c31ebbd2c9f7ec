"""Tags with a student. The pipeline and a saved model both go through it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tagloom.core.batching import in_order_batches
from tagloom.models.fast.pieces import LONGEST_WORD, Floats
from tagloom.models.fast.student import Student
from tagloom.models.predictions import SentencePrediction, decoded, stacked
from tagloom.text.document import Document, sentences_of
from tagloom.text.tags import tag_set

BATCH_WORDS = 8_192
CACHED_WORDS = 50_000


class FastTagger:
    def __init__(self, student: Student) -> None:
        self._student, self.labels, self.tags = student, student.labels, tag_set(student.labels)
        self._rows: dict[str, int] = {}
        self._cache = np.empty((CACHED_WORDS, len(student.weights["word_bias"])), np.float32)

    def save(self, folder: Path) -> None:
        self._student.save(folder)

    def predict(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        for batch in in_order_batches(sentences_of(documents), BATCH_WORDS):
            lengths, numbers = list(map(len, batch)), dict[str, int]()
            words = [numbers.setdefault(w, len(numbers)) for each in batch for w in each.words]
            scores = self._student.scores(self._vectors([*numbers]), np.array(words), lengths)
            layers = np.split(scores, self._student.layers, axis=1)
            found = [decoded(_softmax(each), lengths, self.tags) for each in layers]
            yield from stacked(found, self.tags) if found[1:] else found[0]

    def _vectors(self, words: list[str]) -> Floats:
        if len(words) > CACHED_WORDS:  # one sentence, as its file gave it
            return self._student.word_vectors(words)
        words = [word[:LONGEST_WORD] for word in words]
        if len(self._rows) + len(words) > CACHED_WORDS:
            self._rows.clear()
        if new := [word for word in dict.fromkeys(words) if word not in self._rows]:
            rows = range(len(self._rows), len(self._rows) + len(new))
            self._cache[rows.start : rows.stop] = self._student.word_vectors(new)
            self._rows.update(zip(new, rows, strict=True))
        return self._cache[list(map(self._rows.__getitem__, words))]


def _softmax(scores: Floats) -> Floats:
    weights: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
