"""Between a document's character spans and its sentences' word spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter, itemgetter

from tagloom.corpus.model import Document, Sentence, Span


def word_spans(document: Document) -> list[tuple[Span, ...]]:
    """The spans of each sentence, in words.

    Exact for prepared training text. Dev and test text is segmented without its spans, so
    there a span takes every word that it touches and no earlier span holds. Scores never
    come from these: they use the character spans.
    """
    sentences = document.sentences or ()
    found: list[list[Span]] = [[] for _ in sentences]
    for span in document.spans or ():
        first = bisect_right(sentences, span.start, key=attrgetter("end"))
        last = bisect_left(sentences, span.end, key=attrgetter("start"))
        for index in range(first, last):
            offsets, taken = sentences[index].offsets, found[index]
            start = bisect_right(offsets, span.start, key=itemgetter(1))
            start = max(start, taken[-1].end) if taken else start
            end = bisect_left(offsets, span.end, key=itemgetter(0))
            if start < end:
                taken.append(Span(start, end, span.label, span.score))
    return [tuple(spans) for spans in found]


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
