"""The `fast` section of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from tagloom.core.settings import Settings

MaxWords = Annotated[int, Field(ge=1, le=1_000_000)] | Literal["auto"]


class FastSettings(Settings):
    enabled: bool | None = None  # None: where there is an archive
    max_words: MaxWords = "auto"  # that the teacher tags
    passes: int = Field(default=12, ge=1, le=1000)
    hidden: int = Field(default=128, ge=8, le=512)


class Teaching(Settings):
    """The part that the teacher's tags depend on."""

    max_words: MaxWords
