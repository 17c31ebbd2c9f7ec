"""The `review` section of params.yaml."""

from pydantic import Field

from tagloom.core.settings import Settings


class ReviewSettings(Settings):
    include_test: bool = False
    """Whether to look for wrong labels in the test text too. Correcting those towards a model's
    answers flatters that model."""
    min_score: float = Field(default=0.2, ge=0, le=1)
    """The list of doubts stops at this score, below which few are real."""
    max_findings: int = Field(default=1000, ge=1, le=1_000_000)
    """The list also stops at this length."""
