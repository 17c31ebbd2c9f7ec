"""The spans of several documents, laid end to end, with their places among the words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from tagloom.text.document import Document, Span

Numbers = NDArray[np.int64]


class SpanLayout:
    """Each array has a number for each span. Words and sentences count on across the documents."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.words: list[str] = []
        self.spans: list[Span] = []
        self.word_edges, self.span_edges = [0], [0]  # where each document's begin
        rows, sentences_before = [], 0
        for number, document in enumerate(documents):
            sentences, before = document.sentences or (), len(self.words)
            starts = [start for each in sentences for start, _ in each.offsets]
            ends = [end for each in sentences for _, end in each.offsets]
            sentence_ends = list(accumulate(map(len, sentences)))
            for span in document.spans_or_guesses or ():
                first, last = bisect_right(ends, span.start), bisect_left(starts, span.end) - 1
                if first <= last:
                    sentence = sentences_before + bisect_right(sentence_ends, first)
                    rows.append((number, before + first, before + last, sentence))
                    self.spans.append(span)
            self.words += [word for each in sentences for word in each.words]
            self.word_edges.append(len(self.words))
            self.span_edges.append(len(self.spans))
            sentences_before += len(sentences)
        columns = np.array(rows, np.int64).reshape(-1, 4).T
        self.document: Numbers = columns[0]
        self.first: Numbers = columns[1]
        self.last: Numbers = columns[2]
        self.sentence: Numbers = columns[3]
