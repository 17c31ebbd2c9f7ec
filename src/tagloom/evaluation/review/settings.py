"""The `review` section of params.yaml."""

from pydantic import Field

from tagloom.core.settings import Settings


class ReviewSettings(Settings):
    # Off by default: correcting test labels towards a model's answers flatters that model.
    include_test: bool = False
    min_score: float = Field(default=0.2, ge=0, le=1)
    max_findings: int = Field(default=1000, ge=1, le=1_000_000)
