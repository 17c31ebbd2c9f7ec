"""The `fast` section of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from tagloom.core.settings import Settings

MaxWords = Annotated[int, Field(ge=1, le=1_000_000)] | Literal["auto"]


class FastSettings(Settings):
    enabled: bool | None = None
    """Whether to make it. If left out, it is made where there is an archive."""
    max_words: MaxWords = "auto"
    """How many words the best model tags for it to learn from, up to 1,000,000. `auto` gives from
    20,000 to 300,000, by that model's size."""
    passes: int = Field(default=12, ge=1, le=1000)
    """How often it reads those words. Where they are few, it takes up to three times as many
    passes."""
    hidden: int = Field(default=128, ge=8, le=512)
    """The size of its network."""


class Teaching(Settings):
    """The part that the teacher's tags depend on."""

    max_words: MaxWords
