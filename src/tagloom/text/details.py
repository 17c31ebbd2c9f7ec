"""A document's *details* are its relations and its spans' attributes.

Each file names its spans in its own way, so details are compared by their spans' places.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from tagloom.text.document import Document, Guesses, Relation, Span

# A *topic* is one type of relation or one attribute, such as "relation causes". This metadata lists
# the topics that a person looked for. A document without it was checked for all those of its file.
CHECKED_TOPICS = "tagloom_checked_details"
RELATION, ATTRIBUTE = "relation", "attribute"


def topic_of(kind: str, name: str) -> str:
    return f"{kind} {name}"


def names_of(kind: str, topics: Iterable[str]) -> list[str]:
    prefix = topic_of(kind, "")
    return sorted(each.removeprefix(prefix) for each in topics if each.startswith(prefix))


def is_set(value: object) -> bool:
    """An attribute that is false or empty says the same as one that is absent."""
    return value is not False and value not in (None, "", [])


def spelled(name: str, value: object = True) -> str:
    """An attribute as people read and type it: `denied`, or `severity=high`."""
    if value is True:
        return name
    return f"{name}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"


def unspelled(text: str) -> tuple[str, str | bool]:
    name, _, value = map(str.strip, text.partition("="))
    return name, value or True


@dataclass(frozen=True, slots=True)
class Detail:
    """A relation from `head` to `tail` or, with no tail, an attribute of `head`."""

    head: Span
    tail: Span | None
    label: str  # the relation's type, or the attribute as it is `spelled`
    name: str = field(compare=False)
    value: Any = field(default=True, compare=False)
    score: float | None = field(default=None, compare=False)

    @classmethod
    def relation(cls, head: Span, tail: Span, label: str, score: float | None = None) -> "Detail":
        return cls(head, tail, label, label, score=score)

    @classmethod
    def attribute(cls, span: Span, name: str, value: object = True) -> "Detail":
        return cls(span, None, spelled(name, value), name, value)

    @property
    def kind(self) -> str:
        return ATTRIBUTE if self.tail is None else RELATION

    @property
    def topic(self) -> str:
        return topic_of(self.kind, self.name)

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.head,) if self.tail is None else (self.head, self.tail)

    def order(self) -> tuple[tuple[Span, ...], str]:
        return self.spans, self.label

    def record(self) -> list[Any]:
        return [[span.row()[:3] for span in self.spans], self.name, self.value]

    @classmethod
    def from_record(cls, record: list[Any]) -> "Detail":
        (head, *tail), name, value = [Span(*each) for each in record[0]], *record[1:]
        return cls.relation(head, tail[0], name) if tail else cls.attribute(head, name, value)


def details_of(document: Document) -> list[Detail]:
    spans = document.spans_or_guesses or ()
    named = {span.id: span for span in spans} if document.relations else {}
    links = document.relations or ()
    return [
        *(Detail.relation(named[e.head], named[e.tail], e.label, e.score) for e in links),
        *(
            Detail.attribute(span, name, value)
            for span in spans
            for name, value in span.attributes.items()
            if is_set(value)
        ),
    ]


def carried(details: Iterable[Detail], to: Callable[[Span], Span | None]) -> list[Detail]:
    """The details on other spans. One is dropped if `to` has no span for one of its own."""
    ends = ((each, to(each.head), each.tail and to(each.tail)) for each in details)
    return [
        replace(each, head=head, tail=tail)
        for each, head, tail in ends
        if head and (tail or not each.tail)
    ]


def detailed(spans: Iterable[Span], details: Iterable[Detail], has_relations: bool) -> Guesses:
    """The spans with just those details. A span keeps its id unless an earlier one has it."""
    spans = sorted(spans)
    attributes = {s: {k: v for k, v in s.attributes.items() if not is_set(v)} for s in spans}
    kept = sorted((e for e in details if attributes.keys() >= set(e.spans)), key=Detail.order)
    owners = {span.id: span for span in reversed(spans) if span.id is not None}
    ids = {span: name for name, span in owners.items()}
    if has_relations:
        unused = (name for number in count(1) if (name := f"T{number}") not in owners)
        ids |= {span: next(unused) for span in spans if span not in ids}
    relations = []
    for each in kept:
        if each.tail is None:
            attributes[each.head][each.name] = each.value
        elif has_relations:
            relations.append(Relation(ids[each.head], ids[each.tail], each.label, each.score))
    return Guesses(
        [Span(s.start, s.end, s.label, s.score, ids.get(s), attributes[s]) for s in spans],
        tuple(relations) if has_relations else None,
    )


def with_attributes(document: Document, keeps: Callable[[str], bool]) -> Document:
    """The document with only the attributes whose names `keeps` accepts."""
    spans = document.spans_or_guesses or ()
    if all(keeps(name) for span in spans for name in span.attributes):
        return document

    def chosen(attributes: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in attributes.items() if keeps(name)}

    spans = tuple(replace(span, attributes=chosen(span.attributes)) for span in spans)
    return (
        replace(document, guesses=spans) if document.is_guessed else replace(document, spans=spans)
    )


def topics_of(documents: Iterable[Document]) -> frozenset[str]:
    return frozenset(each.topic for document in documents for each in details_of(document))


def checked_topics(document: Document, usual: frozenset[str]) -> frozenset[str]:
    """The topics that the document is evidence for. `usual` holds those of its file."""
    listed = document.meta.get(CHECKED_TOPICS)
    topics = frozenset(map(str, listed)) if isinstance(listed, list) else usual
    if document.relations is None:
        topics = frozenset(each for each in topics if not each.startswith(RELATION))
    return topics | topics_of([document])


def speaks_of(document: Document, topic: str) -> bool:
    """Whether the lack of such a detail means that the text has none."""
    if document.relations is None and topic.startswith(RELATION):
        return False
    listed = document.meta.get(CHECKED_TOPICS)
    return not isinstance(listed, list) or topic in listed
