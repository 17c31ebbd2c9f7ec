"""Between a document's character spans and its sentences' word spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter, itemgetter

from tagloom.text.document import Document, Sentence, Span

# Less its length, its start and label, which order spans; its words by sentence; and itself.
_Placed = tuple[int, int, str, list[tuple[int, Span]], Span]


def word_spans(document: Document) -> list[tuple[Span, ...]]:
    """The spans of each sentence, in words.

    Exact for prepared training text. Dev and test text is segmented without its spans, so
    there a span takes every word that it touches. Of spans that then overlap, the longest
    stays, and then the earliest; `in_layer` gives the others. Scores never come from these:
    they use the character spans.
    """
    found: list[list[Span]] = [[] for _ in document.sentences or ()]
    for *_, parts, _ in _flat(_placed(document)):
        for index, part in parts:
            found[index].append(part)
    return [tuple(sorted(spans)) for spans in found]


def in_layer(documents: Iterable[Document], layer: int) -> list[Document]:
    """The documents with one flat layer of their spans. Layer 0 has the outermost.

    A deeper layer has the longest of the spans that are left, and keeps the spans of the layer
    above wherever it has none of its own. So its tagger learns from all the text.
    """

    def spans_in(document: Document) -> tuple[Span, ...]:
        rest, shown = _placed(document), list[_Placed]()
        for _ in range(layer + 1):
            own = _flat(rest)
            taken = {each[-1] for each in own}
            rest, shown = [each for each in rest if each[-1] not in taken], _flat([*own, *shown])
        return tuple(each[-1] for each in shown)

    return [replace(document, spans=spans_in(document)) for document in documents]


def _placed(document: Document) -> list[_Placed]:
    sentences = document.sentences or ()
    placed = []
    for span in document.spans or ():
        if parts := list(_parts_of(span, sentences)):
            (first, opening), (last, closing) = parts[0], parts[-1]
            start = sentences[first].offsets[opening.start][0]
            end = sentences[last].offsets[closing.end - 1][1]
            placed.append((start - end, start, span.label, parts, span))
    return sorted(placed)


def _flat(placed: Iterable[_Placed]) -> list[_Placed]:
    """Each that shares no word with one that was kept before it."""
    kept = []
    taken: set[tuple[int, int]] = set()
    for each in placed:
        words = [(index, word) for index, part in each[3] for word in range(part.start, part.end)]
        if taken.isdisjoint(words):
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
            yield index, Span(start, end, span.label, span.score)


def word_spans_of(documents: Iterable[Document]) -> list[tuple[Span, ...]]:
    """Word spans for each of `sentences_of(documents)`."""
    return [spans for document in documents for spans in word_spans(document)]


def character_span(sentence: Sentence, span: Span) -> Span:
    start, end = sentence.offsets[span.start][0], sentence.offsets[span.end - 1][1]
    return Span(start, end, span.label, span.score)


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
