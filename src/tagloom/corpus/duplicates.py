"""Lists the documents and sentences that one split shares with another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tagloom.corpus.similarity import near_copies
from tagloom.text.document import Document
from tagloom.text.parts import place_at, source_id, text_key

MIN_SENTENCE_WORDS = 5  # headings and greetings repeat without harm
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Occurrence:
    split: str
    file: str
    line: int
    document: str | int
    text: str


@dataclass(frozen=True, slots=True)
class Duplicate:
    unit: str  # "document" or "sentence"
    kind: str  # "duplicate" or "near-duplicate"
    similarity: float
    place: Occurrence
    other: Occurrence


@dataclass(frozen=True, slots=True)
class _Passage:
    document: Document
    start: int
    end: int
    words: Sequence[str]


class _Index:
    """One split's documents, or its sentences."""

    def __init__(self, split: str, documents: Sequence[Document], unit: str) -> None:
        self.split = split
        self.passages = [passage for document in documents for passage in _passages(document, unit)]
        self.keys = [text_key(each.document.text[each.start : each.end]) for each in self.passages]

    def place(self, index: int) -> Occurrence:
        passage = self.passages[index]
        document, end = passage.document, min(passage.end, passage.start + _SHOWN_CHARACTERS)
        file, line = place_at(document, passage.start)
        return Occurrence(
            self.split, file, line, source_id(document), document.text[passage.start : end]
        )


def _passages(document: Document, unit: str) -> list[_Passage]:
    sentences = document.sentences or ()
    if unit == "document":
        words = [word for sentence in sentences for word in sentence.words]
        return [_Passage(document, 0, len(document.text), words)]
    return [
        _Passage(document, sentence.start, sentence.end, sentence.words)
        for sentence in sentences
        if len(sentence) >= MIN_SENTENCE_WORDS
    ]


def _twins(held_out: _Index, seen: _Index) -> Iterator[tuple[int, int, float | None]]:
    """Each held-out passage that has a twin, the twin, and their similarity unless equal."""
    if not held_out.passages or not seen.passages:
        return
    equal = {key: index for index, key in reversed(list(enumerate(seen.keys)))}
    texts, among = ([each.words for each in index.passages] for index in (held_out, seen))
    for index, near in enumerate(near_copies(texts, among)):
        if held_out.keys[index] in equal:
            yield index, equal[held_out.keys[index]], None
        elif near:
            yield index, max(near, key=near.__getitem__), max(near.values())


def find_duplicates(
    splits: Mapping[str, Sequence[Document]], pairs: Sequence[tuple[str, str]]
) -> list[Duplicate]:
    """For each (held-out split, seen split), the held-out text that the seen one has too.

    A passage is listed once, and the sentences of a listed document are not listed.
    """
    found = []
    pairs = [pair for pair in pairs if all(splits.get(split) for split in pair)]
    listed: set[tuple[str, str | int, int | None]] = set()
    for unit in ("document", "sentence"):
        names = {split for pair in pairs for split in pair}
        indexes = {split: _Index(split, splits[split], unit) for split in names}
        for split, seen_split in pairs:
            held_out, seen = indexes[split], indexes[seen_split]
            for index, other, similarity in _twins(held_out, seen):
                passage = held_out.passages[index]
                whole = (split, passage.document.id, None)
                key = whole if unit == "document" else (*whole[:2], passage.start)
                if whole not in listed and key not in listed:
                    listed.add(key)
                    kind = "duplicate" if similarity is None else "near-duplicate"
                    places = held_out.place(index), seen.place(other)
                    found.append(Duplicate(unit, kind, round(similarity or 1.0, 3), *places))
    return found
