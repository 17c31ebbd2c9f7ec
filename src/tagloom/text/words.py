"""Between a document's character spans and its sentences' word spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter, itemgetter

from tagloom.text.document import Document, Sentence, Span


@dataclass(frozen=True, slots=True)
class _SpanOnWords:
    """A character span, and the words that it touches."""

    span: Span
    parts: list[tuple[int, Span]]  # a sentence's number, and the span in that sentence's words
    start: int  # of its first word, in characters
    end: int  # of its last word

    @property
    def words(self) -> list[tuple[int, int]]:
        """Each as its sentence's number and its own."""
        return [(index, word) for index, part in self.parts for word in range(part.start, part.end)]


def word_spans(document: Document) -> list[tuple[Span, ...]]:
    """The spans of each sentence, in words.

    Exact for prepared training text. Dev and test text is segmented without its spans, so
    there a span takes every word that it touches. Of spans that then overlap, the longest
    stays, and then the earliest; `in_layer` gives the others. Scores never come from these:
    they use the character spans.
    """
    found: list[list[Span]] = [[] for _ in document.sentences or ()]
    for each in _flat(_longest_first(document)):
        for index, part in each.parts:
            found[index].append(part)
    return [tuple(sorted(spans)) for spans in found]


def all_word_spans(document: Document) -> list[tuple[Span, ...]]:
    """As `word_spans`, with those that nest or overlap too."""
    found: list[set[Span]] = [set() for _ in document.sentences or ()]
    for index, part in (part for each in _longest_first(document) for part in each.parts):
        found[index].add(part)
    return [tuple(sorted(spans)) for spans in found]


def in_layer(documents: Iterable[Document], layer: int) -> list[Document]:
    """The documents with one flat layer of their spans. Layer 0 has the outermost.

    A deeper layer has the longest of the spans that are left, and keeps the spans of the layer
    above wherever it has none of its own. So its tagger learns from all the text.
    """

    def spans_in(document: Document) -> tuple[Span, ...]:
        rest, shown = _longest_first(document), list[_SpanOnWords]()
        for _ in range(layer + 1):
            own = _flat(rest)
            taken = {each.span for each in own}
            rest, shown = [each for each in rest if each.span not in taken], _flat([*own, *shown])
        return tuple(each.span for each in shown)

    return [replace(document, spans=spans_in(document)) for document in documents]


def _longest_first(document: Document) -> list[_SpanOnWords]:
    sentences = document.sentences or ()
    placed = []
    for span in document.spans or ():
        if parts := list(_parts_of(span, sentences)):
            (first, opening), (last, closing) = parts[0], parts[-1]
            start = sentences[first].offsets[opening.start][0]
            end = sentences[last].offsets[closing.end - 1][1]
            placed.append(_SpanOnWords(span, parts, start, end))
    return sorted(placed, key=lambda each: (each.start - each.end, each.start, each.span.label))


def _flat(placed: Iterable[_SpanOnWords]) -> list[_SpanOnWords]:
    """Each that shares no word with one that was kept before it."""
    kept = []
    taken: set[tuple[int, int]] = set()
    for each in placed:
        if taken.isdisjoint(words := each.words):
            taken.update(words)
            kept.append(each)
    return kept


def _parts_of(span: Span, sentences: Sequence[Sentence]) -> Iterator[tuple[int, Span]]:
    """Each sentence that a character span touches, with the words that it touches there."""
    first = bisect_right(sentences, span.start, key=attrgetter("end"))
    for index in range(first, bisect_left(sentences, span.end, key=attrgetter("start"))):
        start = bisect_right(sentences[index].offsets, span.start, key=itemgetter(1))
        end = bisect_left(sentences[index].offsets, span.end, key=itemgetter(0))
        if start < end:
            yield index, span.at(start, end)


def word_spans_of(documents: Iterable[Document]) -> list[tuple[Span, ...]]:
    """Word spans for each of `sentences_of(documents)`."""
    return [spans for document in documents for spans in word_spans(document)]


def character_span(sentence: Sentence, span: Span, score: float | None = None) -> Span:
    return span.at(sentence.offsets[span.start][0], sentence.offsets[span.end - 1][1], score)


def with_word_spans(
    documents: Iterable[Document], spans_by_sentence: Iterable[Sequence[Span]]
) -> list[Document]:
    """The documents with other spans, given in words for each of `sentences_of(documents)`."""
    remaining = iter(spans_by_sentence)
    return [
        replace(
            document,
            spans=tuple(
                character_span(sentence, span)
                for sentence in document.sentences or ()
                for span in next(remaining)
            ),
        )
        for document in documents
    ]
