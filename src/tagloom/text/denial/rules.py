"""What a language's rules look like."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """A span within its sentence, in lower case and plain character forms."""

    before: str
    phrase: str
    after: str


@dataclass(frozen=True)
class Rules:
    any_cue: re.Pattern[str]  # a text without a match needs no closer look
    meaning: Callable[[Place], str | None]
