"""A tagger whose predictions an earlier stage made, and so needs no second run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from tagloom.models.predictions import SentencePrediction
from tagloom.text.document import Document


@dataclass
class Recorded:
    labels: Sequence[str]
    _by_id: dict[str | int, list[SentencePrediction]] = field(default_factory=dict)

    def add(self, documents: Sequence[Document], found: Sequence[SentencePrediction]) -> None:
        """`found` has a prediction for each of `sentences_of(documents)`."""
        rest = iter(found)
        self._by_id |= {d.id: list(islice(rest, len(d.sentences or ()))) for d in documents}

    def predict(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        return (found for document in documents for found in self._by_id[document.id])
