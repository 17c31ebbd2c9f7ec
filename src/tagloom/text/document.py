"""Spans, relations, sentences and documents: small frozen values that check themselves."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A labelled half-open range: of code points in a document, of words in a sentence.

    Spans are equal when their range and label are. `id` names the span within its document, for
    relations to refer to. To change a span, use a method below or `replace`, so that it keeps
    its score, id and attributes.
    """

    start: int
    end: int
    label: str
    score: float | None = field(default=None, compare=False)
    id: str | None = field(default=None, compare=False, repr=False)
    attributes: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise ValueError(f"a span needs 0 <= start < end, not {self.start}-{self.end}")
        if not self.label:
            raise ValueError("a span needs a label")

    def at(self, start: int, end: int, score: float | None = None) -> "Span":
        """The span in another place, and with another score if one is given."""
        score = self.score if score is None else score
        return Span(start, end, self.label, score, self.id, self.attributes)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def shifted(self, by: int) -> "Span":
        return self.at(self.start + by, self.end + by)

    def renamed(self, label: str) -> "Span":
        return Span(self.start, self.end, label, self.score, self.id, self.attributes)

    def row(self) -> tuple[Any, ...]:
        """Plain values, from which `Span(*row)` makes the span again."""
        return self.start, self.end, self.label, self.score, self.id, self.attributes


@dataclass(frozen=True, slots=True, order=True)
class Relation:
    """A labelled link from one span of a document to another, which it names by their ids."""

    head: str
    tail: str
    label: str
    score: float | None = field(default=None, compare=False)


class Guesses(NamedTuple):
    """What a model found in one document. It travels and is stored without the text."""

    spans: Sequence[Span]
    relations: tuple[Relation, ...] | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words, each with its (start, end) in the document's untouched text.

    After `as_read`, the words are those of the cleaned text, and may differ from what stands there.
    """

    words: tuple[str, ...]
    offsets: tuple[tuple[int, int], ...]
    pos: tuple[str, ...] | None = None
    line: int = field(default=0, compare=False)  # in the source file; 0 where unknown
    one_line: bool = field(default=False, compare=False)  # or else a word to a line, from `line`
    # Where the file's tokens were cut again: for each word, the number of the token that held it.
    tokens: tuple[int, ...] | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not self.words or len(self.words) != len(self.offsets):
            raise ValueError("a sentence needs words, and one pair of offsets for each")
        if self.pos is not None and len(self.pos) != len(self.words):
            raise ValueError("a sentence needs one part of speech for each word, or none")

    def __len__(self) -> int:
        return len(self.words)

    @property
    def start(self) -> int:
        return self.offsets[0][0]

    @property
    def end(self) -> int:
        return self.offsets[-1][1]


@dataclass(frozen=True, slots=True)
class Fix:
    """A change to a document's spans that a model suggests, for a labelling tool to show."""

    present: tuple[Span, ...]
    suggested: tuple[Span, ...]
    note: str


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its spans.

    `spans` is None where nobody labelled the text, and `sentences` is None until the
    text is segmented. Spans are sorted; they may nest and overlap.
    `guesses` are a model's spans, which only a text that nobody labelled has.
    `checked_for` holds the labels that a person looked for. None means all those of its file.

    `relations` is None where nobody looked for any. They speak only of the spans that have an id,
    and a relation lasts only as long as both its ends: a document made without one of them, by
    `replace` too, is made without the relation.
    """

    id: str | int
    text: str
    spans: tuple[Span, ...] | None = None
    sentences: tuple[Sentence, ...] | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    file: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)
    guesses: tuple[Span, ...] | None = None
    fixes: tuple[Fix, ...] = field(default=(), compare=False)
    relations: tuple[Relation, ...] | None = None
    checked_for: frozenset[str] | None = None

    @property
    def spans_or_guesses(self) -> tuple[Span, ...] | None:
        return self.guesses if self.spans is None else self.spans

    @property
    def is_guessed(self) -> bool:
        return self.guesses is not None

    # Bulk tagging calls the next two methods for every text, and `replace` takes twice as long.

    def with_sentences(self, sentences: tuple[Sentence, ...]) -> "Document":
        return Document(
            self.id, self.text, self.spans, sentences, self.meta, self.file, self.line,
            self.guesses, self.fixes, self.relations, self.checked_for,
        )  # fmt: skip

    def with_guesses(self, found: Guesses) -> "Document":
        """A model's spans and relations in place of all that a person or a model marked before."""
        return Document(
            self.id, self.text, None, self.sentences, self.meta, self.file, self.line,
            guesses=tuple(found.spans), relations=found.relations,
        )  # fmt: skip

    def checked_labels(self, usual: frozenset[str]) -> frozenset[str]:
        """The labels that the document is evidence for. `usual` holds those of its file."""
        if self.checked_for is None:
            return usual
        return self.checked_for | {span.label for span in self.spans or ()}

    def speaks_of(self, label: str) -> bool:
        """Whether the lack of a span with that label means that the text has none."""
        if self.checked_for is None or label in self.checked_for:
            return True
        return any(span.label == label for span in self.spans or ())

    def unchecked(self, labels: Iterable[str]) -> frozenset[str]:
        return frozenset(label for label in labels if not self.speaks_of(label))

    def judged(self, guesses: Iterable[Span]) -> tuple[Span, ...]:
        """The guesses that its labels can show to be right or wrong."""
        return tuple(span for span in guesses if self.speaks_of(span.label))

    def __post_init__(self) -> None:
        if self.spans:
            object.__setattr__(self, "spans", tuple(sorted(self.spans)))
            if max(span.end for span in self.spans) > len(self.text):
                raise ValueError(f"a span ends past the text's {len(self.text)} characters")
        if self.relations is not None:
            object.__setattr__(
                self, "relations", _with_both_ends(self.spans_or_guesses, self.relations)
            )


def _with_both_ends(
    spans: Iterable[Span] | None, relations: Iterable[Relation]
) -> tuple[Relation, ...] | None:
    if spans is None:
        return None
    named = [span.id for span in spans if span.id is not None]
    if len(ids := set(named)) < len(named):
        raise ValueError("in a document with relations, no two spans may have the same id")
    return tuple(each for each in relations if each.head in ids and each.tail in ids)


def sentences_of(documents: Iterable[Document]) -> list[Sentence]:
    """Every sentence in order. A sentence's place in this list is its number in the split."""
    return [sentence for document in documents for sentence in document.sentences or ()]


def labels_of(documents: Iterable[Document]) -> list[str]:
    return sorted({span.label for document in documents for span in document.spans or ()})


def unchecked_by_sentence(
    documents: Iterable[Document], labels: Sequence[str]
) -> list[frozenset[str]]:
    """For each of `sentences_of(documents)`, the labels that nobody looked for there."""
    return [
        unchecked
        for each in documents
        for unchecked in [each.unchecked(labels)] * len(each.sentences or ())
    ]


def with_only(labels: Container[str], documents: Iterable[Document]) -> list[Document]:
    return [
        replace(each, spans=tuple(span for span in each.spans or () if span.label in labels))
        for each in documents
    ]


def on_common_labels(documents: Sequence[Document]) -> Sequence[Document]:
    """With only the labels that all were checked for, if there are any. For rough measures."""
    common = [label for label in labels_of(documents) if all(d.speaks_of(label) for d in documents)]
    return with_only(common, documents) if common else documents
