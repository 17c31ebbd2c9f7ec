"""A saved ensemble: its members' own `tagger` folders, and a weight for each."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel

from tagloom.core.errors import TagloomError
from tagloom.core.files import read_json
from tagloom.core.translation import tr
from tagloom.models.ensemble.mixture import mix_layers
from tagloom.models.predictions import Predictor, SentencePrediction
from tagloom.text.document import Document
from tagloom.text.tags import tag_set

FORMAT_VERSION = 1
DESCRIPTION = "ensemble.json"


class Member(BaseModel):
    kind: str
    weight: float
    folder: str


class EnsembleTagger:
    def __init__(self, folder: Path, load: Callable[[str, Path], Predictor]) -> None:
        """`load` opens a member of any kind."""
        stored = read_json(folder / DESCRIPTION)
        if stored["version"] > FORMAT_VERSION:
            raise TagloomError(
                tr("{folder} was written by a newer Tagloom. Upgrade to use it.", folder=folder)
            )
        members = [Member.model_validate(each) for each in stored["members"]]
        self._weights = [member.weight for member in members]
        self._members = [load(member.kind, folder / member.folder) for member in members]
        self.labels = self._members[0].labels

    def predict(self, documents: Sequence[Document]) -> list[SentencePrediction]:
        opinions = [list(member.predict(documents)) for member in self._members]
        depths = range(1 + max((len(own[0].inner) for own in opinions if own), default=0))
        layers = [[[each.layer(depth) for each in own] for own in opinions] for depth in depths]
        return mix_layers(layers, self._weights, tag_set(self.labels))
