"""The `fine_tune` part of a variant."""

from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.core.settings import Settings


class FineTuneSettings(Settings):
    learning_rate: PositiveFloat | None = None  # of the top layer; None goes by the encoder's width
    updates: PositiveInt | None = None  # of the saved model; None goes by the corpus's size
    context: bool | Literal["auto"] = "auto"


def fine_tuning_of(project: Layout, variant: str) -> FineTuneSettings | None:
    """None for a variant of the papers' network."""
    stored = read_json(project.part("fine_tune", variant))
    return None if stored is None else FineTuneSettings(**stored)
