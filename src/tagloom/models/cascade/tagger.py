"""A saved cascade: both taggers' own folders, and the doubt above which the slow one is asked."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice
from pathlib import Path

from tagloom.core.stored import COPY_MODEL_AGAIN, Stored, StoredFormat
from tagloom.models.predictions import SentencePrediction
from tagloom.models.protocol import Predictor, predictions_of
from tagloom.text.document import Document

FIRST, SECOND = "first", "second"  # the taggers' folders
_FORMAT = StoredFormat(1, COPY_MODEL_AGAIN)
_DESCRIPTION = "cascade.json"


class Cascade(Stored):
    first: str  # a kind
    second: str
    most_doubt: float

    @classmethod
    def load(cls, folder: Path) -> "Cascade":
        return _FORMAT.load(folder / _DESCRIPTION, cls.of)

    def save(self, folder: Path) -> None:
        _FORMAT.write(folder / _DESCRIPTION, self.model_dump())


def doubt_of(found: SentencePrediction) -> float:
    """The share of a sentence's tags that are expected to be wrong."""
    return float(1 - found.marginals.max(axis=1).mean())


class CascadeTagger:
    def __init__(self, first: Predictor, second: Predictor, most_doubt: float) -> None:
        self._first, self._second, self._most_doubt = first, second, most_doubt
        self.labels = first.labels

    def predict(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        quick = list(predictions_of(self._first, documents))
        is_unsure = [doubt_of(each) > self._most_doubt for each in quick]
        flags, passed = iter(is_unsure), []
        for document in documents:
            sentences = document.sentences or ()
            if unsure := tuple(compress(sentences, list(islice(flags, len(sentences))))):
                passed.append(document.with_sentences(unsure))
        careful = predictions_of(self._second, passed)
        return (next(careful) if up else own for own, up in zip(quick, is_unsure, strict=True))
