"""Gives spans their relations and attributes. The pipeline and a saved model both go through it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from tagloom.core.stored import COPY_MODEL_AGAIN, StoredFormat
from tagloom.models.details.evidence import Vectors
from tagloom.models.details.linear import LinearScorer
from tagloom.models.details.pairs import Pairs, Table
from tagloom.models.details.schema import Schema
from tagloom.text.denial.marking import Cues
from tagloom.text.details import ATTRIBUTE, RELATION, Detail, detailed
from tagloom.text.document import Document, Guesses, Span

if TYPE_CHECKING:
    from tagloom.models.details.head import PairHead

HEAD_FILE = "head.safetensors"
_FORMAT = StoredFormat(1, COPY_MODEL_AGAIN)
_DESCRIPTION, _LINEAR_FILE = "details.json", "linear.safetensors"
# Saved models depend on these two.
LEAST_CHANCE = {RELATION: 0.25, ATTRIBUTE: 0.35}  # F is highest where the doubtful ones are kept
HEAD_WEIGHT = 0.5  # against the linear scorer, in log-odds


@dataclass(frozen=True)
class DetailFinder:
    schema: Schema
    linear: LinearScorer
    head: "PairHead | None" = None

    @classmethod
    def fitted(cls, documents: Sequence[Document], language: str) -> Self | None:
        """None where the documents have nothing to teach."""
        if (schema := Schema.taught_by(documents)) is None:
            return None
        return cls(schema, LinearScorer.fitted(Pairs(documents, schema, Cues(language))))

    def save(self, folder: Path) -> None:
        """Without a head, which is its tagger's to write."""
        folder.mkdir(parents=True, exist_ok=True)
        _FORMAT.write(folder / _DESCRIPTION, self.schema.model_dump())
        self.linear.save(folder / _LINEAR_FILE)

    @classmethod
    def load(cls, folder: Path, head_file: Path | None = None) -> Self | None:
        """None where the folder holds no finder."""
        if not (folder / _DESCRIPTION).is_file():
            return None
        schema, head = _FORMAT.load(folder / _DESCRIPTION, Schema.of), None
        if (head_file := head_file or folder / HEAD_FILE).is_file():
            from tagloom.encoders.weights import load_weights
            from tagloom.models.details.head import PairHead

            load_weights(head := PairHead(schema), head_file)
        return cls(schema, LinearScorer.load(folder / _LINEAR_FILE), head)

    def _chances(self, pairs: Pairs, vectors: Sequence[Vectors]) -> Table:
        if not len(pairs):
            return pairs.prior
        odds = self.linear.log_odds(pairs)
        if self.head:
            odds += HEAD_WEIGHT * (self.head.log_odds(np.concatenate(vectors), pairs) - odds)
        return np.asarray(0.5 + 0.5 * np.tanh(odds / 2), np.float32)

    def find(
        self, documents: Sequence[Document], cues: Cues, vectors: Sequence[Vectors] = ()
    ) -> Iterator[Guesses]:
        """The documents have words and spans. With a head, each needs its `vectors`."""
        pairs = Pairs(documents, self.schema, cues)
        return guesses_of(pairs, self._chances(pairs, vectors))


def guesses_of(pairs: Pairs, chances: Table) -> Iterator[Guesses]:
    """A relation is right only if both its spans are, so its score has theirs as factors."""
    found: list[list[Detail]] = [[] for _ in pairs.documents]
    for number, each in pairs.details(chances, LEAST_CHANCE):
        if each.tail:
            scores = [1.0 if e.score is None else e.score for e in (each, each.head, each.tail)]
            each = Detail.relation(each.head, each.tail, each.label, round(math.prod(scores), 4))
        found[number].append(each)
    has_relations = bool(pairs.schema.names(RELATION))
    for document, own in zip(pairs.documents, found, strict=True):
        bare = (Span(s.start, s.end, s.label, s.score) for s in document.spans_or_guesses or ())
        yield detailed(bare, own, has_relations)
