"""What is stored or handed to another stage, and is worded only when it is shown.

All else that people read goes straight through `tr`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tagloom.core.errors import Naming, Option, as_flag, filled
from tagloom.core.translation import tr
from tagloom.core.wording import TEMPLATES, TERMS


@dataclass(frozen=True, slots=True)
class Message:
    """A code of `core/wording.py`, or several joined by +. `str` words it for the reader.

    Values are JSON: numbers, the user's own text and codes, never our wording. `option` is the key
    of a reading option, with `choice` as the value to give it, and `reason` is another code.
    """

    code: str
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def record(self) -> dict[str, Any]:
        return {"code": self.code, "values": dict(self.values)}

    def worded(self, naming: Naming) -> str:
        """With any option named as the caller's command names it."""
        values = with_terms_translated(self.values)
        if "option" in values:
            values["option"] = Option(values["option"], values.get("choice"))
        if "reason" in values:
            values["reason"] = Message(values["reason"])
        templates = (tr(TEMPLATES[code]) for code in self.code.split("+"))
        return filled("; ".join(templates), values, naming)

    def __str__(self) -> str:
        return self.worded(as_flag)


def with_terms_translated(values: Mapping[str, Any]) -> dict[str, Any]:
    """Only the values that describe a duplicate, since a user's text may equal a term."""
    terms = (name for name in ("unit", "kind", "other_split") if values.get(name) in TERMS)
    return {**values, **{name: tr(values[name]) for name in terms}}
