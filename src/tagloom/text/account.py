"""The account: each span, relation or attribute that was not kept as its file gave it, and why."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Literal

from tagloom.core.messages import Message
from tagloom.core.spreadsheet import write_csv
from tagloom.core.translation import tr
from tagloom.text.details import ATTRIBUTE, RELATION, Detail
from tagloom.text.document import Document

Outcome = Literal["moved", "left out"]
COLUMNS = ("file", "line", "document", "start", "end", "label", "text", "outcome", "reason", "code")


@dataclass(frozen=True, slots=True)
class SpanEvent:
    """`start`, `end` and `text` are the span's before the event, in code points.

    A relation or an attribute is listed at the place of its first span.
    """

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
    def is_about_a_span(self) -> bool:
        return not self.code.startswith((RELATION, ATTRIBUTE))

    @property
    def reason(self) -> str:
        return str(Message(self.code))


def detail_event(document: Document, detail: Detail, code: str) -> SpanEvent:
    phrases = " > ".join(document.text[span.start : span.end] for span in detail.spans)
    place = document.file, document.line, document.id, detail.head.start, detail.head.end
    return SpanEvent(*place, detail.label, phrases, "left out", code)


def spans_left_out(events: Iterable[SpanEvent]) -> int:
    return sum(event.outcome == "left out" and event.is_about_a_span for event in events)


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
