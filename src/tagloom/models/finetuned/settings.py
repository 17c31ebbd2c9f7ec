"""The `fine_tune` part of a variant."""

from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.core.settings import Settings


class FineTuneSettings(Settings):
    learning_rate: PositiveFloat | None = None
    """The top layer's rate. If left out, it is 0.00015 for an encoder as wide as BERT, and higher
    for a narrower one."""
    updates: PositiveInt | None = None
    """The steps of training. If left out, it is 500, or what it takes to read the corpus at least 3
    times and at most 40."""
    context: bool | Literal["auto"] = "auto"
    """Whether neighbouring sentences are read together. `auto` does so unless the corpus has under
    5 documents."""


def fine_tuning_of(project: Layout, variant: str) -> FineTuneSettings | None:
    """None for a variant of the papers' network."""
    stored = read_json(project.part("fine_tune", variant))
    return None if stored is None else FineTuneSettings(**stored)
