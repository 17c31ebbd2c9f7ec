"""The lines of a brat file that are about its spans: relations, events and attributes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from tagloom.formats.tools.brat_index import BratIndex
from tagloom.text.document import Relation

LINK_LINE = re.compile(rb"^[ \t]*(R\d|\*\s|E\d\S*\s+\S+[ \t]+\S+:)", re.MULTILINE)
_ROLE_NUMBER = re.compile(r"(?<=\D)\d+$")  # brat numbers a role that repeats: Theme, Theme2


@dataclass
class BratDetails:
    """One text's. An event stands for its trigger, which is a span."""

    index: BratIndex
    _triggers: dict[str, str] = field(default_factory=dict)
    _links: list[tuple[str, str, str]] = field(default_factory=list)
    _attributes: list[tuple[str, str, Any]] = field(default_factory=list)

    def take(self, line: str) -> bool:
        """Whether it is a well-formed line of one of these kinds, or a note."""
        name, *words = line.split()
        if name[0] not in "#*" and not name[1:2].isdecimal():
            return False
        roles = [word.rpartition(":")[::2] for word in words]
        match name[0], words:
            case "R", [label, first, second, *_] if ":" in first and ":" in second:
                head, tail = sorted(roles[1:3], key=lambda role: role[0] == "Arg2")
                self._links.append((head[1], tail[1], label))
            case "E", [trigger, *_] if ":" in trigger:
                self._triggers[name] = roles[0][1]
                self._links += [(name, e, _ROLE_NUMBER.sub("", r)) for r, e in roles[1:] if r]
            case "*", [label, first, *others]:
                self._links += [(first, other, label) for other in others]
            case "A" | "M" | "N", [attribute, owner, *value]:
                spelling = value[0] if value else None
                meant = self.index.values.get(spelling, spelling) if spelling else True
                self._attributes.append((owner, attribute, meant))
            case kind, _:
                return kind == "#"
        return True

    def _named(self, spelling: str) -> str:
        return self.index.labels.get(spelling, spelling)

    def relations(self) -> list[Relation]:
        span_of = self._triggers.get
        return [Relation(span_of(h, h), span_of(t, t), self._named(n)) for h, t, n in self._links]

    def attributes(self) -> dict[str, dict[str, Any]]:
        """By the id of the span that has them."""
        by_span: dict[str, dict[str, Any]] = defaultdict(dict)
        for owner, name, value in self._attributes:
            by_span[self._triggers.get(owner, owner)][self._named(name)] = value
        return by_span

    def ownerless(self, span_ids: Iterable[str | None]) -> Iterator[tuple[str, str]]:
        """The name of each attribute that is on no span, and what it is on."""
        known = set(span_ids)
        for owner, attributes in self.attributes().items():
            yield from ((name, owner) for name in attributes if owner not in known)
