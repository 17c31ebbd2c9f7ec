"""A saved ensemble: its members' own `tagger` folders, and a weight for each."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel

from tagloom.core.stored import COPY_MODEL_AGAIN, StoredFormat
from tagloom.models.ensemble.mixture import mix_layers
from tagloom.models.predictions import Predictor, SentencePrediction
from tagloom.text.document import Document
from tagloom.text.tags import tag_set

FORMAT_VERSION = 1
_DESCRIPTION_FORMAT = StoredFormat(FORMAT_VERSION, COPY_MODEL_AGAIN)
DESCRIPTION = "ensemble.json"


class Member(BaseModel):
    kind: str
    weight: float
    folder: str


class EnsembleTagger:
    def __init__(self, folder: Path, load: Callable[[str, Path], Predictor]) -> None:
        """`load` opens a member of any kind."""
        stored = _DESCRIPTION_FORMAT.load(folder / DESCRIPTION, dict)
        members = [Member.model_validate(each) for each in stored["members"]]
        self._weights = [member.weight for member in members]
        self._members = [load(member.kind, folder / member.folder) for member in members]
        self.labels = self._members[0].labels

    def predict(self, documents: Sequence[Document]) -> list[SentencePrediction]:
        opinions = [list(member.predict(documents)) for member in self._members]
        depths = range(1 + max((len(own[0].inner) for own in opinions if own), default=0))
        layers = [[[each.layer(depth) for each in own] for own in opinions] for depth in depths]
        return mix_layers(layers, self._weights, tag_set(self.labels))
