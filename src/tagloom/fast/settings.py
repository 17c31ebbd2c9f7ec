"""The `fast` section of params.yaml."""

from pydantic import Field

from tagloom.settings import Settings


class FastSettings(Settings):
    enabled: bool | None = None  # None: where there is an archive
    minutes: float = Field(default=8, gt=0, le=10_000)  # the teacher's
    max_words: int = Field(default=300_000, ge=1, le=1_000_000)
    passes: int = Field(default=12, ge=1, le=1000)
    hidden: int = Field(default=128, ge=8, le=512)


class Teaching(Settings):
    """The part that the teacher's tags depend on."""

    minutes: float
    max_words: int
