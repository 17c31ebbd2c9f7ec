"""The three-way merge of one document's spans."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from tagloom.corpus.alignment import moved
from tagloom.text.document import Document, Span

Spans = frozenset[Span]


@dataclass(frozen=True)
class Version:
    """A text with its spans. It says nothing of a label that is not among `labels`."""

    text: str
    spans: Spans
    labels: frozenset[str]

    @classmethod
    def of(cls, document: Document, labels: Iterable[str]) -> Self:
        spans = frozenset(Span(s.start, s.end, s.label) for s in document.spans_or_guesses or ())
        return cls(document.text, spans, frozenset(labels) | {span.label for span in spans})

    def on(self, text: str) -> "Version":
        return Version(text, moved(self.spans, self.text, text), self.labels)

    def renamed(self, name_of: Callable[[str], str]) -> "Version":
        spans = frozenset(Span(s.start, s.end, name_of(s.label)) for s in self.spans)
        return Version(self.text, spans, frozenset(map(name_of, self.labels)))

    def spans_of(self, labels: frozenset[str]) -> Spans:
        return frozenset(span for span in self.spans if span.label in labels)

    def record(self) -> dict[str, Any]:
        spans = [(span.start, span.end, span.label) for span in sorted(self.spans)]
        return {"text": self.text, "spans": spans, "labels": sorted(self.labels)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        spans = frozenset(Span(*each) for each in record["spans"])
        return cls(record["text"], spans, frozenset(record["labels"]))


@dataclass(frozen=True)
class Merged:
    agreed: Spans
    contested: Spans  # in places that the two sides changed in different ways

    def settled_by(self, side: Spans) -> Spans:
        return self.agreed | (self.contested & side)


def places_in(spans: Iterable[Span]) -> Iterator[Spans]:
    """The spans, with those that overlap gathered into one place."""
    place, end = set[Span](), 0
    for span in sorted(spans):
        if place and span.start >= end:
            yield frozenset(place)
            place = set()
        place.add(span)
        end = max(end, span.end)
    if place:
        yield frozenset(place)


def three_way(base: Spans, ours: Spans, theirs: Spans) -> Merged:
    """Both sides' changes to `base`."""
    our_changes, their_changes, contested = base ^ ours, base ^ theirs, set[Span]()
    for place in places_in(our_changes | their_changes):
        fewer, more = sorted((our_changes & place, their_changes & place), key=len)
        # One side may go further than the other, unless that one deleted what this one reshaped.
        if fewer != more and not (fewer <= more and fewer.isdisjoint(base)):
            contested |= place & (ours ^ theirs)
    return Merged((base ^ (our_changes | their_changes)) - contested, frozenset(contested))
