"""The three-way merge of one document's spans."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

from tagloom.corpus.alignment import moved
from tagloom.text.document import Document, Relation, Span

Spans = frozenset[Span]


@dataclass(frozen=True)
class Version:
    """A text with its spans. It says nothing of a label that is not among `labels`."""

    text: str
    spans: Spans
    labels: frozenset[str]
    # As in a `Document`, which drops those whose ends are gone.
    relations: tuple[Relation, ...] | None = field(default=None, compare=False)

    @classmethod
    def of(cls, document: Document, labels: Iterable[str]) -> Self:
        """Without scores, as a guess that a person accepted is a label like any other."""
        given = document.spans_or_guesses or ()
        spans = frozenset(s if s.score is None else replace(s, score=None) for s in given)
        labels = frozenset(labels) | {span.label for span in spans}
        return cls(document.text, spans, labels, document.relations)

    def on(self, text: str) -> "Version":
        return replace(self, text=text, spans=moved(self.spans, self.text, text))

    def renamed(self, name_of: Callable[[str], str]) -> "Version":
        """Of spans that become the same, the first stays."""
        spans = frozenset(span.renamed(name_of(span.label)) for span in sorted(self.spans))
        return replace(self, spans=spans, labels=frozenset(map(name_of, self.labels)))

    def with_details_of(self, ours: "Version", theirs: "Version") -> "Version":
        """A merged version, with the ids, attributes and relations of its two sides.

        Each side names its spans in its own way, so ids and relations come from one alone: ours,
        unless only theirs was checked for relations. Attributes come from both, and ours win.
        """
        our, their = ({s: s for s in side.on(self.text).spans} for side in (ours, theirs))
        takes_theirs = ours.relations is None and theirs.relations is not None
        named, relations = (their, theirs.relations) if takes_theirs else (our, ours.relations)

        def detailed(span: Span) -> Span:
            attributes = {**their.get(span, span).attributes, **our.get(span, span).attributes}
            return replace(
                span, id=named[span].id if span in named else None, attributes=attributes
            )

        return replace(self, spans=frozenset(map(detailed, self.spans)), relations=relations)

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
