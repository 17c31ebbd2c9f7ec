"""The `crf` section of params.yaml."""

from typing import Literal

from pydantic import Field

from tagloom.core.settings import Settings

Learner = Literal["lbfgs", "ap", "pa", "arow"]
DEFAULT_ITERATIONS: dict[Learner, int] = {"lbfgs": 60, "ap": 12, "pa": 12, "arow": 12}


class CrfSettings(Settings):
    learner: Learner = "ap"
    """`lbfgs` is usually the best, and `ap` is three times as quick. `pa` and `arow` are the
    sharing paper's other learners."""
    iterations: int | None = Field(default=None, ge=1, le=10_000)
    """The passes over the text. If left out, it is 60 for `lbfgs` and 12 for the others."""
    l1: float = Field(default=0.05, ge=0)
    """The L1 penalty of `lbfgs`."""
    l2: float = Field(default=0.05, ge=0)
    """The L2 penalty of `lbfgs`."""
    pos: bool = False
    """Whether to use the file's parts of speech. New text has none, so no CRF is then saved."""

    @property
    def passes(self) -> int:
        return self.iterations or DEFAULT_ITERATIONS[self.learner]
