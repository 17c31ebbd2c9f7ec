"""A saved ensemble: its members' own `tagger` folders, and a weight for each."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from tagloom.core.stored import COPY_MODEL_AGAIN, StoredFormat
from tagloom.models.ensemble.mixture import mix_layers
from tagloom.models.predictions import SentencePrediction
from tagloom.models.protocol import Predictor, predictions_of
from tagloom.text.document import Document
from tagloom.text.tags import tag_set

_DESCRIPTION_FORMAT = StoredFormat(1, COPY_MODEL_AGAIN)
DESCRIPTION = "ensemble.json"


class Member(BaseModel):
    kind: str
    weight: float
    folder: str


def read_members(folder: Path) -> list[Member]:
    stored = _DESCRIPTION_FORMAT.load(folder / DESCRIPTION, dict)
    return [Member.model_validate(each) for each in stored["members"]]


def write_members(folder: Path, members: Sequence[Member]) -> None:
    fields = {"members": [each.model_dump() for each in members]}
    _DESCRIPTION_FORMAT.write(folder / DESCRIPTION, fields)


class EnsembleTagger:
    def __init__(self, members: Sequence[Predictor], weights: Sequence[float]) -> None:
        self._members, self._weights = members, weights
        self.labels = members[0].labels

    def predict(self, documents: Sequence[Document]) -> list[SentencePrediction]:
        opinions = [list(predictions_of(member, documents)) for member in self._members]
        depths = range(1 + max((len(each.inner) for own in opinions for each in own), default=0))
        layers = [[[each.layer(depth) for each in own] for own in opinions] for depth in depths]
        mixed = mix_layers(layers, self._weights, tag_set(self.labels))
        # Details come from the first member that learned them.
        if own := next((each for each in opinions if each and each[0].vectors is not None), None):
            return [replace(m, vectors=its.vectors) for m, its in zip(mixed, own, strict=True)]
        return mixed
