"""The base of every settings type. Each type lives beside its algorithm."""

from pathlib import Path
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, model_validator

from tagloom.core.translation import tr


class Settings(BaseModel):
    """Frozen, and refuses keys that it does not know, so that a typo cannot pass."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    @model_validator(mode="before")
    @classmethod
    def _true_is_no_number(cls, given: Any) -> Any:
        for name, field in cls.model_fields.items() if isinstance(given, dict) else ():
            kinds = (field.annotation, *get_args(field.annotation))
            if isinstance(given.get(name), bool) and bool not in kinds:
                raise ValueError(tr("`{name}` takes a value, not true or false", name=name))
        return given
