"""How a phrase that is labelled somewhere is labelled everywhere else."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tagloom.evaluation.review.pooling import Table
from tagloom.text.document import Document, Sentence, Span
from tagloom.text.tags import spans_to_tags
from tagloom.text.words import word_spans

MAX_PHRASE_WORDS = 8  # longer spans seldom repeat

Phrase = tuple[str, ...]


def folded(sentence: Sentence) -> Phrase:
    return tuple(word.casefold() for word in sentence.words)


def _labelled(document: Document) -> Iterator[tuple[Phrase, tuple[Span, ...]]]:
    return zip(map(folded, document.sentences or ()), word_spans(document), strict=True)


class PhraseIndex:
    """Every occurrence of each labelled phrase, whether it is labelled there or not."""

    def __init__(self, documents: Sequence[Document], tags: Sequence[str]) -> None:
        self._tags = {tag: number for number, tag in enumerate(tags)}
        sentences = [each for document in documents for each in _labelled(document)]
        self._labels: defaultdict[Phrase, Counter[str | None]] = defaultdict(Counter)
        for words, spans in sentences:
            for span in spans:
                if span.end - span.start <= MAX_PHRASE_WORDS:
                    self._labels[words[span.start : span.end]][span.label] += 1
        self._prefixes = {each[:end] for each in self._labels for end in range(1, len(each) + 1)}
        self._taggings = self._count_taggings(documents)
        outside = self._tags["O"]
        for phrase, taggings in self._taggings.items():
            self._labels[phrase][None] = taggings[(outside,) * len(phrase)]

    def labels_of(self, phrase: Phrase) -> Counter[str | None]:
        """How often the phrase has each label; None counts where it touches no span."""
        return self._labels.get(phrase, Counter())

    def votes(self, documents: Sequence[Document]) -> tuple[Table, Table]:
        """Each word's tags where its phrase recurs: in other documents, and in its own.

        A word takes the longest recurring phrase that covers it. Its own tag never counts.
        """
        size = sum(len(sentence) for each in documents for sentence in each.sentences or ())
        far, near = np.zeros((2, size, len(self._tags)), np.float32)
        first = 0
        for document in documents:
            sentences = list(_labelled(document))
            local = self._count_taggings([document])
            tables: dict[Phrase, tuple[Table, Table]] = {}
            for words, spans in sentences:
                given = self._numbers(spans, len(words))
                for start, phrase in sorted(self._find(words, document), key=lambda e: len(e[1])):
                    if self._taggings[phrase].total() < 2:
                        continue
                    if phrase not in tables:
                        here = self._table(local[phrase])
                        tables[phrase] = self._table(self._taggings[phrase]) - here, here
                    rows = np.arange(len(phrase)) + first + start
                    far[rows], near[rows] = tables[phrase]
                    near[rows, given[start : start + len(phrase)]] -= 1
                first += len(words)
        return far, near

    def _numbers(self, spans: Sequence[Span], length: int) -> tuple[int, ...]:
        return tuple(self._tags[tag] for tag in spans_to_tags(spans, length))

    def _find(self, words: Phrase, document: Document) -> Iterator[tuple[int, Phrase]]:
        """Only the phrases whose labels the document was checked for."""
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                phrase = words[start:end]
                if phrase not in self._prefixes:
                    break
                labels = filter(None, self._labels.get(phrase, ()))
                if phrase in self._labels and not document.unchecked(labels):
                    yield start, phrase

    def _count_taggings(
        self, documents: Sequence[Document]
    ) -> dict[Phrase, Counter[tuple[int, ...]]]:
        taggings: dict[Phrase, Counter[tuple[int, ...]]] = defaultdict(Counter)
        for document in documents:
            for words, spans in _labelled(document):
                given = self._numbers(spans, len(words))
                for start, phrase in self._find(words, document):
                    taggings[phrase][given[start : start + len(phrase)]] += 1
        return taggings

    def _table(self, taggings: Counter[tuple[int, ...]]) -> Table:
        length = len(next(iter(taggings)))
        table = np.zeros((length, len(self._tags)), np.float32)
        for tagging, count in taggings.items():
            table[range(length), tagging] += count
        return table
