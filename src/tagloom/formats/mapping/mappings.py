"""Where a file keeps its text and its labels. There is a kind of mapping for each way to label.

Detection proposes a mapping from a sample of the file, and a reader applies it to all of it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

from tagloom.core.messages import Message
from tagloom.formats.containers.key_paths import KeyPath
from tagloom.formats.mapping.offsets import CHARACTERS, Counting
from tagloom.formats.mapping.tag_spelling import Spelling


class Mapping(ABC):
    @abstractmethod
    def describe(self) -> Iterator[Message]:
        """What `check`, `convert` and `init` say about how the file was read."""

    def __str__(self) -> str:
        return "; ".join(map(str, self.describe()))


@dataclass(frozen=True)
class TextColumn(Mapping):
    """A table with a text on each row, and no labels."""

    text: str

    def describe(self) -> Iterator[Message]:
        yield Message("text_under", {"text": self.text})


@dataclass(frozen=True)
class SpanFields:
    """The names of a span's own fields.

    With no `end`, `start` holds a pair or a list of indexes. With neither, the `quote` is looked
    for in the text. With no `label`, a span takes the name of its list.
    """

    start: str | None = None
    end: str | None = None
    label: str | None = None
    quote: str | None = None
    score: str | None = None
    sentence: str | None = None  # numbers the sentence from whose first token the offsets count
    end_is_length: bool = False
    is_index_list: bool = False


@dataclass(frozen=True)
class SpanList:
    path: KeyPath
    fields: SpanFields = SpanFields()
    counting: Counting = CHARACTERS
    is_guessed: bool = False

    @property
    def name(self) -> str:
        return ".".join(self.path)


@dataclass(frozen=True)
class SpanLists(Mapping):
    """Records with a text, its tokens or both, and any number of lists of spans."""

    text: KeyPath | None
    tokens: KeyPath | None = None
    lists: tuple[SpanList, ...] = ()
    ignored: tuple[KeyPath, ...] = ()  # spans that are not wanted, and are no metadata either

    @property
    def text_name(self) -> str:
        return ".".join(self.text or self.tokens or ())

    def describe(self) -> Iterator[Message]:
        if keys := ", ".join(each.name for each in self.lists):
            yield Message("spans_under", {"text": self.text_name, "keys": keys})
        else:
            yield Message("text_under", {"text": self.text_name})
        yield from (each.counting.message() for each in self.lists if each.fields.start)


@dataclass(frozen=True)
class TagKeys(Mapping):
    """Words with their tags under keys: a record's lists, or the MISC column of CoNLL-U."""

    tags: dict[str, Spelling]
    tokens: str | None = None  # None where each record has them under a usual name

    def describe(self) -> Iterator[Message]:
        if self.tags:
            yield Message("tags_under", {"keys": ", ".join(self.tags)})


@dataclass(frozen=True)
class TagColumns(Mapping):
    """CoNLL lines or a table with a word on each row. Columns count from 0."""

    word: int = 0
    tags: dict[int, Spelling] = field(default_factory=dict)
    pos: int | None = None
    sentence: int | None = None  # the column that numbers the sentences
    document: int | None = None  # the column that names the documents
    is_guessed: bool = False
    is_unbroken: bool = False  # nothing marks where a sentence ends
    has_header: bool = True

    def describe(self) -> Iterator[Message]:
        if tags := ",".join(str(at + 1) for at in self.tags):
            yield Message("columns", {"words": self.word + 1, "tags": tags})


@dataclass(frozen=True)
class InlineTags(Mapping):
    """Texts that hold their own tags, under a record's key or else on lines."""

    names: frozenset[str]  # of tags. Anything else in angle brackets is text.
    text: str | None = None

    def describe(self) -> Iterator[Message]:
        if self.text is not None:
            yield Message("tags_under", {"keys": self.text})


@dataclass(frozen=True)
class TextElements(Mapping):
    """XML in which each element of these names is a document, and those inside it are spans."""

    names: frozenset[str]

    def describe(self) -> Iterator[Message]:
        yield Message("elements", {"names": ", ".join(f"<{each}>" for each in sorted(self.names))})


@dataclass(frozen=True)
class PhraseColumns(Mapping):
    """A sheet with a text on each row, and a column of phrases for each label."""

    text: int
    own: dict[str, int]  # Tagloom's other columns, such as the id and the check mark, by name
    labels: dict[int, str]
    meta: dict[int, str]
    new_labels: frozenset[int] = frozenset()  # which only their cells show to be labels
    notes: tuple[str, ...] = ()  # the names of columns that a person added for remarks
    guesses: int | None = None  # the column in which `tag` gave its spans' places
    details: dict[str, int] = field(default_factory=dict)  # the column for each kind of detail
    holds_guesses: bool = True  # so that a row counts only once a person has checked it

    def describe(self) -> Iterator[Message]:
        if labels := ", ".join(filter(None, self.labels.values())):
            yield Message("label_columns", {"labels": labels})
