"""Parts of documents, and the way back from a prepared document to its source file."""

import hashlib
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import TypeVar

from tagloom.text.document import Document, Sentence, Span
from tagloom.text.segment import joined_across, segment

# Metadata of a document that is a block of another, or that needed a new id.
SOURCE_ID = "tagloom_source_id"
SOURCE_START = "tagloom_source_start"

_START = attrgetter("start")
Piece = TypeVar("Piece", Span, Sentence)


def text_key(text: str) -> bytes:
    """Equal for texts that differ only in spacing, case or character width."""
    plain = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return hashlib.blake2b(plain.encode("utf-8", "surrogatepass"), digest_size=8).digest()


def source_id(document: Document) -> str | int:
    found: str | int = document.meta.get(SOURCE_ID, document.id)
    return found


def place_at(document: Document, offset: int) -> tuple[str, int]:
    """The source file and line that hold the character at `offset`."""
    if document.file.endswith(".ann"):
        passed = bisect_left(_line_breaks(document.text), offset)
        return document.file.removesuffix(".ann") + ".txt", max(document.line, 1) + passed
    sentences = document.sentences or ()
    index = bisect_right(sentences, offset, key=_START) - 1
    if index < 0 or not sentences[index].line:
        return document.file, max(document.line, 1)
    sentence = sentences[index]
    if sentence.one_line:
        return document.file, sentence.line
    word = bisect_right(sentence.offsets, offset, key=itemgetter(0)) - 1
    return document.file, sentence.line + (sentence.tokens[word] if sentence.tokens else word)


@lru_cache(maxsize=4)
def _line_breaks(text: str) -> list[int]:
    return [found.start() for found in re.finditer("\n", text)]


def renamed(document: Document, new_id: str) -> Document:
    return replace(document, id=new_id, meta={**document.meta, SOURCE_ID: source_id(document)})


def excerpt(document: Document, start: int, end: int) -> Document:
    """The text from `start` to `end`, with the spans and sentences that lie wholly in it."""
    spans = tuple(span.shifted(-start) for span in _between(document.spans or (), start, end))
    sentences = document.sentences and tuple(
        replace(each, offsets=tuple((left - start, right - start) for left, right in each.offsets))
        for each in _between(document.sentences, start, end)
    )
    _, line = place_at(document, start)
    return replace(
        document, text=document.text[start:end], spans=spans, sentences=sentences, line=line
    )


def _between(items: Sequence[Piece], start: int, end: int) -> list[Piece]:
    first, last = (bisect_left(items, edge, key=_START) for edge in (start, end))
    return [item for item in items[first:last] if item.end <= end]


def linked_sentences(document: Document, language: str) -> Sequence[Sentence]:
    """The sentences, joined so that a cut between two of them severs no span and no relation."""
    by_id = {span.id: span for span in document.spans_or_guesses or ()}
    ends = ((by_id[each.head], by_id[each.tail]) for each in document.relations or ())
    reaches = [head.at(min(head.start, tail.start), max(head.end, tail.end)) for head, tail in ends]
    sentences = segment(document, language, respect_spans=True).sentences or ()
    return joined_across(sentences, sorted(reaches))


def blocks(document: Document, size: int, language: str) -> Iterator[Document]:
    """Runs of `size` sentences as documents of their own. No span or relation is severed.

    The spans must have no white space at their edges.
    """
    sentences = linked_sentences(document, language)
    return cut_at(document, [sentence.start for sentence in sentences[size::size]])


def cut_at(document: Document, cuts: Sequence[int]) -> Iterator[Document]:
    """The parts between those offsets, as documents that know their place in the source."""
    if not cuts:
        yield document
        return
    for number, (start, end) in enumerate(pairwise([0, *cuts, len(document.text)]), 1):
        part = renamed(excerpt(document, start, end), f"{document.id}#{number}")
        shift = document.meta.get(SOURCE_START, 0) + start
        yield replace(part, meta={**part.meta, SOURCE_START: shift})
