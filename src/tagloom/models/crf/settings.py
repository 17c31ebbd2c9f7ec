"""The `crf` section of params.yaml."""

from typing import Literal

from pydantic import Field

from tagloom.core.settings import Settings

Learner = Literal["lbfgs", "ap", "pa", "arow"]
DEFAULT_ITERATIONS: dict[Learner, int] = {"lbfgs": 60, "ap": 12, "pa": 12, "arow": 12}


class CrfSettings(Settings):
    learner: Learner = "ap"
    iterations: int | None = Field(default=None, ge=1, le=10_000)
    l1: float = Field(default=0.05, ge=0)  # lbfgs only
    l2: float = Field(default=0.05, ge=0)  # lbfgs only
    pos: bool = False  # raw text has no parts of speech, so such a model is never exported

    @property
    def passes(self) -> int:
        return self.iterations or DEFAULT_ITERATIONS[self.learner]
