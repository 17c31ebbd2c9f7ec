"""When a predicted span counts as right."""

from typing import Literal

from tagloom.core.settings import Settings

Match = Literal["exact", "head", "overlap"]


class EvaluationSettings(Settings):
    match: Match = "exact"
    """When a span counts as right. `exact` needs the same characters, `head` a shared word among
    the last five, and `overlap` any shared word."""
