"""Findings, reasons and advice as data: a code with values, worded only where it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tagloom.core.translation import tr


@dataclass(frozen=True, slots=True)
class Message:
    """Values are JSON: numbers and the user's own text, never wording of ours."""

    code: str
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def record(self) -> dict[str, Any]:
        return {"code": self.code, "values": dict(self.values)}


class Wording(dict[str, str]):
    """A `str.format` template for each code. Each package keeps its own in `wording.py`.

    A call translates. One that is looked up by its code is English, and needs `tr`.
    """

    def __call__(self, message: Message) -> str:
        return tr(self[message.code]).format_map(message.values)
