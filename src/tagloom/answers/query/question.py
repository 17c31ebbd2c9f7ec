"""What is asked of an archive, in the user's own words."""

from dataclasses import dataclass, field
from enum import IntEnum


class How(IntEnum):
    """How the phrases of a fact met, the surest first."""

    LINKED = 0  # by a relation
    INSIDE = 1  # one span in the other
    ALONE = 2  # in a sentence with no other span of either label
    SEVERAL = 3  # in a sentence with other candidates
    NEAR = 4  # in one record


@dataclass(frozen=True)
class Roles:
    """Each is a label, or the type of the relations that lead to such spans."""

    cause: str | None = None
    trouble: str | None = None
    action: str | None = None


@dataclass(frozen=True)
class FactFilter:
    kind: str  # a `FactKind`'s reference
    phrases: tuple[str, ...]  # their references, which are blank for a step that a chain lacks
    how: How | None = None


@dataclass(frozen=True)
class Filters:
    """A record must pass them all. Of several values for one column, it needs only one."""

    where: tuple[str, ...] = ()  # each is COLUMN=VALUE
    since: str | None = None
    until: str | None = None
    date: str | None = None  # the column for those two
    words: tuple[str, ...] = ()  # that a phrase must hold. Each may be LABEL=WORDS.
    search: tuple[str, ...] = ()  # that the text must hold
    phrases: tuple[str, ...] = ()  # by their references
    denied: tuple[str, ...] = ()
    fact: FactFilter | None = None

    def __bool__(self) -> bool:
        return self != Filters(date=self.date)


@dataclass(frozen=True)
class Question:
    by: tuple[str, ...] = ()
    pairs: tuple[str, ...] = ()
    top: int = 10
    date_format: str | None = None
    total: str | None = None  # a column to add up
    roles: Roles = field(default_factory=Roles)
    filters: Filters = field(default_factory=Filters)
