"""Tagging with CRFsuite's weights, in batched numpy.

CRFsuite's own tagger takes features as strings, gives marginals one call a tag, and may
give illegal tag sequences. This one is tested equal to it where its answer is legal.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagloom.core.batching import in_order_batches
from tagloom.models.crf.features import EDGE, REACH, WINDOW, Token, token_features, tokens_of
from tagloom.models.crf.model import CrfModel
from tagloom.models.lattice import (
    Scores,
    best_paths,
    legal_starts,
    legal_transitions,
    tag_marginals,
)
from tagloom.models.predictions import SentencePrediction, along_paths, stacked
from tagloom.text.document import Document, Sentence, sentences_of
from tagloom.text.tags import tag_set
from tagloom.text.words import with_word_spans

BATCH_WORDS = 16_384
BATCH_SENTENCES = 1_024
CACHED_TOKENS = 50_000
USUAL_TAGS = 16  # a model with more gets fewer words of each, and so takes the same memory


class CrfTagger:
    """The pipeline and a saved model both tag through it."""

    def __init__(self, model: CrfModel) -> None:
        self.model = model
        self.labels = model.labels
        self.tags = tag_set(model.labels)
        self._rows = {name: row for row, name in enumerate(model.features)}
        self._share = min(1, USUAL_TAGS / max(len(model.tags), len(self.tags)))
        self._cache: dict[Token, NDArray[np.float32]] = {}
        self._transitions = model.transitions + legal_transitions(model.tags)
        self._openings = legal_starts(model.tags)
        self._inner = list(map(CrfTagger, model.inner))

    @classmethod
    def load(cls, folder: Path) -> "CrfTagger":
        return cls(CrfModel.load(Path(folder)))

    def save(self, folder: Path) -> None:
        self.model.save(folder)

    def tag(self, documents: Sequence[Document]) -> list[Document]:
        """The documents with predicted spans in place of their own."""
        return with_word_spans(documents, (each.spans for each in self.predict(documents)))

    def emissions(self, sentences: Sequence[Sentence]) -> Scores:
        """(words, the model's tags): the sum of each word's feature weights."""
        model, numbers = self.model, {EDGE: 0}
        padded = [0] * REACH
        for sentence in sentences:
            tokens = tokens_of(sentence, model.pos_source, model.glossary, model.by_case)
            padded += [numbers.setdefault(token, len(numbers)) for token in tokens]
            padded += [0] * REACH
        scores = np.array(list(map(self._token_scores, numbers)))  # (tokens, window, tags)
        sequence = np.array(padded)
        words = np.flatnonzero(sequence)
        emissions = np.zeros((len(words), len(self.model.tags)))
        for place in range(WINDOW):
            emissions += scores[sequence[words + place - REACH], place]
        return emissions

    def _token_scores(self, token: Token) -> NDArray[np.float32]:
        """(window, tags): what a token adds to the word that sees it at each place."""
        scores = self._cache.get(token)
        if scores is None:
            if len(self._cache) >= CACHED_TOKENS * self._share:
                self._cache.clear()
            wide, own = token_features(token)
            rows = [row for row in map(self._rows.get, wide + own) if row is not None]
            scores = self._cache[token] = self.model.states.take(rows, axis=0).sum(axis=0)
        return scores

    def predict(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        if not self._inner:
            return self._flat(documents)
        return stacked([each._flat(documents) for each in (self, *self._inner)], self.tags)

    def _flat(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        answers, heat = np.array(self.model.answers), self.model.temperature
        most = BATCH_WORDS * self._share
        for batch in in_order_batches(sentences_of(documents), most, BATCH_SENTENCES):
            lengths = [len(sentence) for sentence in batch]
            emissions = self.emissions(batch)
            path = best_paths(emissions, lengths, self._transitions, self._openings)
            inner = tag_marginals(
                emissions / heat, lengths, self._transitions / heat, self._openings
            )
            marginals = np.zeros((len(path), len(self.tags)), np.float32)
            for column, answer in enumerate(answers):
                marginals[:, answer] += inner[:, column]
            yield from along_paths(answers[path], marginals, lengths, self.tags)
