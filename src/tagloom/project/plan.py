"""Which neural runs a project asks for."""

from pydantic import Field, NonNegativeInt, field_validator

from tagloom.core.settings import Settings
from tagloom.core.translation import tr


class Plan(Settings):
    run: list[str] = Field(default=["baseline"])
    """The variants to train. With `[]`, only the CRF is trained."""
    seeds: list[NonNegativeInt] = Field(default=[1], min_length=1)
    """Each variant is trained once for each of these numbers."""

    @field_validator("run", "seeds")
    @classmethod
    def _no_repeats(cls, values: list[object]) -> list[object]:
        if len(set(values)) < len(values):
            raise ValueError(tr("an entry is repeated; list each once"))
        return values
