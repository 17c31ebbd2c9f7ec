"""When a predicted span counts as right."""

from typing import Literal

from tagloom.core.settings import Settings

Match = Literal["exact", "head", "overlap"]


class EvaluationSettings(Settings):
    match: Match = "exact"
