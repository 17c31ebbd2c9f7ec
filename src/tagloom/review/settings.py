"""The `review` section of params.yaml."""

from pydantic import Field

from tagloom.settings import Settings


class ReviewSettings(Settings):
    # Off by default: correcting test labels towards a model's answers flatters that model.
    include_test: bool = False
    max_findings: int = Field(default=1000, ge=1, le=1_000_000)
