"""An encoder as stored vectors and saved models name it."""

from pathlib import Path
from typing import Literal, Self

from tagloom.core.stored import Stored


class EncoderPlan(Stored):
    name: str
    revision: str | None = None  # the commit on the Hub; a folder has none
    layers: int
    depth: int | None
    tune_layers: int | Literal["all", "most"]
    tuned_outputs: int = 1
    precision: Literal["auto", "float32", "bfloat16", "int8", "int7"]


class EncoderRecord(EncoderPlan):
    sha256: str
    width: int
    adds_spaces: bool = False  # see PieceCutter; no version 1 model was trained so

    def found_at(self, place: str | None) -> Self:
        """`place` says where the same encoder is now, or names a folder of packed ones."""
        if place and (packed := packed_in(Path(place), self.sha256)).is_dir():
            place = str(packed)
        is_same = place in (None, self.name)
        return self if is_same else self.model_copy(update={"name": place, "revision": None})


def packed_in(encoders: Path, sha256: str) -> Path:
    """By hash, as an ensemble's members may have one encoder or several."""
    return encoders.expanduser() / sha256[:16]
