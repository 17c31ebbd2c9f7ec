"""Spans, sentences and documents: small frozen values that check themselves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A labelled half-open range: of code points in a document, of words in a sentence."""

    start: int
    end: int
    label: str
    score: float | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise ValueError(f"a span needs 0 <= start < end, not {self.start}-{self.end}")
        if not self.label:
            raise ValueError("a span needs a label")


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words, each with its (start, end) in the document's untouched text."""

    words: tuple[str, ...]
    offsets: tuple[tuple[int, int], ...]
    pos: tuple[str, ...] | None = None
    line: int = field(default=0, compare=False)  # in the source file; 0 where unknown
    one_line: bool = field(default=False, compare=False)  # or else a word to a line, from `line`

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

    @property
    def spans_or_guesses(self) -> tuple[Span, ...] | None:
        return self.guesses if self.spans is None else self.spans

    @property
    def is_guessed(self) -> bool:
        return self.guesses is not None

    def __post_init__(self) -> None:
        if self.spans:
            object.__setattr__(self, "spans", tuple(sorted(self.spans)))
            if max(span.end for span in self.spans) > len(self.text):
                raise ValueError(f"a span ends past the text's {len(self.text)} characters")


def sentences_of(documents: Iterable[Document]) -> list[Sentence]:
    """Every sentence in order. A sentence's place in this list is its number in the split."""
    return [sentence for document in documents for sentence in document.sentences or ()]


def labels_of(documents: Iterable[Document]) -> list[str]:
    return sorted({span.label for document in documents for span in document.spans or ()})
