"""The span account: each span that was not kept as its file gave it, and why."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Literal

from tagloom.core.messages import Message
from tagloom.core.spreadsheet import write_csv
from tagloom.core.translation import ENGLISH, in_locale, tr

Outcome = Literal["moved", "left out"]
COLUMNS = ("file", "line", "document", "start", "end", "label", "text", "outcome", "reason", "code")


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
    code: str  # of the reason. A span that was moved and then left out has both, joined by +.

    @property
    @in_locale(ENGLISH)
    def reason(self) -> str:
        """As CSV files hold it."""
        return str(Message(self.code))


def event_text(count: int, outcome: Outcome, code: str) -> str:
    if outcome == "moved":
        return tr("{count:,} moved: {reason}", count=count, reason=Message(code))
    return tr("{count:,} left out: {reason}", count=count, reason=Message(code))


def count_events(events: Iterable[SpanEvent]) -> list[str]:
    """A line for each outcome and reason, the commonest first: "3 left out: discontinuous"."""
    counts = Counter((event.outcome, event.code) for event in events)
    return [event_text(count, outcome, code) for (outcome, code), count in counts.most_common()]


def write_account(path: Path, events: Iterable[SpanEvent]) -> None:
    write_csv(path, COLUMNS, map(attrgetter(*COLUMNS), events))
