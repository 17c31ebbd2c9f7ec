"""An encoder as stored vectors and saved models name it."""

from typing import Literal

from tagloom.core.stored import Stored


class EncoderPlan(Stored):
    name: str
    revision: str | None = None  # the commit on the Hub; a folder has none
    layers: int
    depth: int | None
    tune_layers: int | Literal["all"]
    tuned_outputs: int = 1
    precision: Literal["auto", "float32", "bfloat16", "int8"]


class EncoderRecord(EncoderPlan):
    sha256: str
    width: int
    adds_spaces: bool = False  # see PieceCutter; no version 1 model was trained so
