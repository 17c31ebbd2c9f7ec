"""The three-way merge of one document's spans, and of its details."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from tagloom.corpus.alignment import moves
from tagloom.text.details import Detail, carried, checked_topics, details_of, is_set
from tagloom.text.document import Document, Span

Spans = frozenset[Span]
Details = frozenset[Detail]


@dataclass(frozen=True)
class Version:
    """A text with its spans. It says nothing of a label that is not among `labels`."""

    text: str
    spans: Spans
    labels: frozenset[str]
    details: Details = frozenset()  # The spans themselves have no attributes that are set.
    topics: frozenset[str] = frozenset()  # of details, that it was checked for
    has_relations: bool = False  # whether it was checked for any

    @classmethod
    def of(
        cls, document: Document, labels: Iterable[str], topics: frozenset[str] = frozenset()
    ) -> Self:
        """Without scores, as a guess that a person accepted is a label like any other.

        `topics` are those of the document's file.
        """
        given = document.spans_or_guesses or ()
        spans = frozenset(s if s.score is None and not s.attributes else _bare(s) for s in given)
        return cls(
            document.text,
            spans,
            frozenset(labels) | {span.label for span in spans},
            frozenset(replace(each, score=None) for each in details_of(document)),
            checked_topics(document, topics),
            document.relations is not None,
        )

    def _with(self, places: Mapping[Span, Span]) -> Self:
        details = frozenset(carried(self.details, places.get))
        return replace(self, spans=frozenset(places.values()), details=details)

    def on(self, text: str) -> "Version":
        if text == self.text:
            return self
        return replace(self._with(moves(self.spans, self.text, text)), text=text)

    def renamed(self, name_of: Callable[[str], str]) -> "Version":
        """Of spans that become the same, the first stays."""
        renamed = self._with({s: s.renamed(name_of(s.label)) for s in sorted(self.spans)})
        return replace(renamed, labels=frozenset(map(name_of, self.labels)))

    def details_on(self, other: "Version") -> Details:
        """Its details on the other's spans. They follow a span that was reshaped or relabelled."""
        if not self.details:
            return self.details
        own = self.on(other.text)
        places = {span: span for span in own.spans & other.spans}
        for place in places_in(own.spans ^ other.spans):
            if len(old := place & own.spans) == len(new := place & other.spans) == 1:
                places[min(old)] = min(new)
        return frozenset(carried(own.details, places.get))

    def spans_of(self, labels: frozenset[str]) -> Spans:
        return frozenset(span for span in self.spans if span.label in labels)

    def record(self) -> dict[str, Any]:
        spans = [(span.start, span.end, span.label) for span in sorted(self.spans)]
        record: dict[str, Any] = {"text": self.text, "spans": spans, "labels": sorted(self.labels)}
        if self.topics:
            details = [each.record() for each in sorted(self.details, key=Detail.order)]
            record |= {"details": details, "topics": sorted(self.topics)}
        return record

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        spans = frozenset(Span(*each) for each in record["spans"])
        details = frozenset(map(Detail.from_record, record.get("details", ())))
        topics = frozenset(record.get("topics", ()))
        return cls(record["text"], spans, frozenset(record["labels"]), details, topics)


def _bare(span: Span) -> Span:
    unset = {name: value for name, value in span.attributes.items() if not is_set(value)}
    return replace(span, score=None, attributes=unset)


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


@dataclass(frozen=True)
class MergedDetails:
    agreed: Details
    ours: Details  # contested, and on that side
    theirs: Details

    @property
    def is_contested(self) -> bool:
        return bool(self.ours or self.theirs)

    def settled(self, prefers_theirs: bool) -> Details:
        return self.agreed | (self.theirs if prefers_theirs else self.ours)


def merge_details(
    bases: Sequence[Version], ours: Version, theirs: Version, on: Version
) -> MergedDetails:
    """Their changes, made to our details, on the spans of `on`.

    A change is agreed only if it follows from every possible base. They delete nothing that they
    were not shown: a detail of a topic that they did not check, or on a span that they lack.
    """
    our, their = ours.details_on(on), theirs.details_on(on)
    their_spans = theirs.on(on.text).spans
    relinked = {each.spans for each in their - our if each.tail}  # so its old type is replaced
    results = []
    for base in (each.details_on(on) for each in bases):
        shown = (e for e in base - their if e.topic in theirs.topics or e.spans in relinked)
        deleted = (each for each in shown if their_spans.issuperset(each.spans))
        results.append(our.difference(deleted) | (their - base))
    agreed, possible = frozenset.intersection(*results), frozenset.union(*results)
    values = Counter((each.head, each.name) for each in agreed if each.tail is None)
    agreed -= {each for each in agreed if each.tail is None and values[each.head, each.name] > 1}
    return MergedDetails(agreed, (possible - agreed) & our, (possible - agreed) & their)
