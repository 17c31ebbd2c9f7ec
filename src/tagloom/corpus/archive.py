"""The archive: unlabelled text of any size, and seeded samples of it."""

import heapq
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.formats.registry import iter_documents
from tagloom.text.document import Document
from tagloom.text.parts import blocks, text_key

ARCHIVE: Final = "archive"  # its key in `corpus.files`
SAMPLE_FILE = "sample.jsonl"
SIZE_FILE = "characters.json"  # of the whole archive
SAMPLE_CHARACTERS = 8_000_000  # more than the most that `fast.max_words` allows
LONGEST = 20_000  # characters: nobody labels a longer document, and one would crowd a sample
_OVERHEAD = 20  # so that a million tiny texts count as large


def archive_documents(path: Path, options: ReadOptions) -> Iterator[Document]:
    """Any labels that the file has are passed over."""
    for each in iter_documents(path, Reading(options)):
        if each.text.strip():
            yield Document(
                each.id, each.text, None, each.sentences, each.meta, each.file, each.line
            )


class Sample:
    """The texts with the lowest hashes: random, free of repeats, and steady as an archive grows."""

    def __init__(self, characters: int = SAMPLE_CHARACTERS) -> None:
        self._room = characters
        self._heap: list[int] = []  # negated, so that the highest hash leaves first
        self._kept: dict[int, Document] = {}
        self._bar = 1 << 64

    def offer(self, document: Document, key: bytes | None = None) -> None:
        place = int.from_bytes(key or text_key(document.text))
        if place >= self._bar or place in self._kept:
            return
        heapq.heappush(self._heap, -place)
        self._kept[place] = document
        self._room -= len(document.text) + _OVERHEAD
        while self._room < 0 and len(self._heap) > 1:
            self._bar = -heapq.heappop(self._heap)
            self._room += len(self._kept.pop(self._bar).text) + _OVERHEAD

    def documents(self) -> list[Document]:
        """In the order of their hashes, so any first few are a random sample too."""
        return [self._kept[place] for place in sorted(self._kept)]


def draw(documents: Iterable[Document], characters: int = SAMPLE_CHARACTERS) -> list[Document]:
    """A sample to learn from. A long document is drawn in parts."""
    sample = Sample(characters)
    for document in documents:
        for part in _parts(document):
            sample.offer(part)
    return sample.documents()


def _parts(document: Document) -> Iterator[Document]:
    text, sentences = document.text, document.sentences
    if len(text) <= LONGEST:
        yield Document(document.id, text, None, sentences)
    elif sentences:
        yield from blocks(Document(document.id, text, (), sentences), 10, "und")
    else:
        start = 0
        while start < len(text):
            # At a line's or a sentence's end, where there is one.
            last = max(text.rfind(mark, start, start + LONGEST) for mark in ("\n", "。", ". "))
            end = (
                last + 1
                if start + LONGEST // 2 < last and start + LONGEST < len(text)
                else start + LONGEST
            )
            yield Document(document.id, text[start:end])
            start = end
