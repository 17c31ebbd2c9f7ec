"""The span account: each span that was not kept as its file gave it, and why."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from operator import attrgetter
from pathlib import Path
from typing import Literal

from tagloom.spreadsheet import write_csv

Outcome = Literal["moved", "left out"]


@dataclass(frozen=True, slots=True)
class SpanEvent:
    """`start`, `end` and `text` are the span's before the event, in code points."""

    file: str
    line: int
    document: str | int
    start: int
    end: int
    label: str
    text: str
    outcome: Outcome
    reason: str


def count_events(events: Iterable[SpanEvent]) -> list[str]:
    """A line for each outcome and reason, the commonest first: "3 left out: discontinuous"."""
    counts = Counter((event.outcome, event.reason) for event in events)
    return [f"{count:,} {outcome}: {reason}" for (outcome, reason), count in counts.most_common()]


def write_account(path: Path, events: Iterable[SpanEvent]) -> None:
    header = [field.name for field in fields(SpanEvent)]
    write_csv(path, header, map(attrgetter(*header), events))
