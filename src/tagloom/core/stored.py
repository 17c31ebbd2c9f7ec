"""The base of every type in a saved model. Their fields are the file format."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    """Takes its own fields from its source, so a new setting is never stored by accident."""

    model_config = ConfigDict(frozen=True, from_attributes=True, extra="ignore")

    @classmethod
    def of(cls, source: object) -> Self:
        return cls.model_validate(source)
