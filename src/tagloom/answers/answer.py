"""A tally's commonest phrases and pairs, in order, as the terminal, page and workbook show them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from tagloom.answers.counting import WHOLE, Group, Labels, Phrase, Tally
from tagloom.answers.pairs import HOWS, How, ends_of, meetings
from tagloom.core.translation import tr
from tagloom.text.document import Document, Span

EXAMPLES = 3
SHOWN_VALUES = 30  # of a column that is no time; the workbook has all
IN_A_GROUP = 5
_CONTEXT = 100  # characters

Key = TypeVar("Key", str, tuple[Phrase, str], tuple[Phrase, Phrase])


@dataclass(frozen=True, slots=True)
class Row:
    phrase: Phrase
    name: str
    mentions: int
    documents: int


@dataclass(frozen=True, slots=True)
class PairRow:
    first: Phrase
    second: Phrase
    counts: Mapping[How, int]


@dataclass(frozen=True, slots=True)
class MarkedSentence:
    record: str | int
    parts: list[tuple[str, bool]]  # the sentence's text, and whether that stretch is marked

    @property
    def text(self) -> str:
        return "".join(f"[[{text}]]" if marked else text for text, marked in self.parts)


class Answer:
    def __init__(self, tally: Tally, top: int) -> None:
        self.tally, self.top, self.whole = tally, top, tally.groups[WHOLE]
        self.labels = [label for label, _ in _ranked(self.whole.with_label)]
        self.spellings: dict[Phrase, list[tuple[str, int]]] = defaultdict(list)
        for (phrase, spelling), count in _ranked(tally.spellings):
            self.spellings[phrase].append((spelling, count))
        self.examples: dict[object, list[MarkedSentence]] = defaultdict(list)
        self._rows: dict[Group, dict[str, list[Phrase]]] = {}

    def name(self, phrase: Phrase) -> str:
        return self.tally.forms.preferred.get(phrase) or self.spellings[phrase][0][0]

    def rows(self, label: str, group: Group = WHOLE, most: int | None = None) -> list[Row]:
        """By records, so that one long report cannot lead, and then by mentions."""
        counts = self.tally.groups[group]
        if group not in self._rows:
            self._rows[group] = defaultdict(list)
            for phrase in sorted(
                counts.mentions, key=lambda p: (-counts.documents[p], -counts.mentions[p], p)
            ):
                self._rows[group][phrase[0]].append(phrase)
        return [
            Row(phrase, self.name(phrase), counts.mentions[phrase], counts.documents[phrase])
            for phrase in self._rows[group][label][:most]
        ]

    def values(self, column: int) -> list[str]:
        """Years and months in order, and other values by their records."""
        sizes = {g[1]: counts.records for g, counts in self.tally.groups.items() if g[0] == column}
        is_time = self.tally.columns[column].periods(sizes)
        return sorted(sizes) if is_time else [value for value, _ in _ranked(sizes)]

    def periods(self, column: int) -> list[str] | None:
        return self.tally.columns[column].periods(self.values(column))

    def shown_values(self, column: int) -> list[str]:
        values = self.values(column)
        return values[-SHOWN_VALUES:] if self.periods(column) else values[:SHOWN_VALUES]

    def trend(self, phrase: Phrase, column: int) -> list[tuple[str, int, int]]:
        """Each period, its records with the phrase, and all its records."""
        found = (
            (each, self.tally.groups.get((column, each))) for each in self.periods(column) or ()
        )
        return [(p, c.documents[phrase], c.records) if c else (p, 0, 0) for p, c in found]

    def pair_rows(self, labels: Labels, most: int | None = None) -> list[PairRow]:
        counts = self.tally.pairs[labels].phrases
        totals: Counter[tuple[Phrase, Phrase]] = Counter()
        for (first, second, _), count in counts.items():
            totals[first, second] += count
        return [
            PairRow(first, second, {how: counts[first, second, how] for how in HOWS})
            for (first, second), _ in _ranked(totals)[:most]
        ]

    def find_examples(self, documents: Iterable[Document]) -> None:
        """For each count on the page. It reads no further than it must."""
        wanted = {key: min(EXAMPLES, count) for key, count in self._shown_counts()}
        language = self.tally.language

        def take(key: object, document: Document, *spans: Span) -> None:
            if key in wanted and all(each.record != document.id for each in self.examples[key]):
                self.examples[key].append(_example(document, spans, language))
                if len(self.examples[key]) == wanted[key]:
                    del wanted[key]

        for document in documents:
            if not wanted:
                return
            spans = document.spans_or_guesses or ()
            phrases = {span: self.tally.phrase(document, span) for span in spans}
            for group in self.tally.groups_of(document) if spans else ():
                for span, phrase in phrases.items():
                    take((group, phrase), document, span)
            for labels in self.tally.pairs:
                for sentence in meetings(document, labels, language):
                    for met in sentence or ():
                        key = phrases[met.first], phrases[met.second]
                        take(key, document, met.first, met.second)

    def _shown_counts(self) -> Iterator[tuple[object, int]]:
        for label in self.labels:
            yield from (((WHOLE, r.phrase), r.documents) for r in self.rows(label, WHOLE, self.top))
            for column in range(len(self.tally.columns)):
                for group in ((column, value) for value in self.shown_values(column)):
                    yield from (((group, r.phrase), 1) for r in self.rows(label, group, IN_A_GROUP))
        for labels in self.tally.pairs:
            for row in self.pair_rows(labels, self.top):
                yield (row.first, row.second), sum(row.counts.values())


def shown_value(value: str) -> str:
    return value or tr("(blank)")


def _ranked(counts: Mapping[Key, int]) -> list[tuple[Key, int]]:
    return sorted(counts.items(), key=lambda each: (-each[1], each[0]))


def _example(document: Document, spans: Iterable[Span], language: str) -> MarkedSentence:
    text, ends, spans = document.text, ends_of(document, language), sorted(spans)
    start, end = spans[0].start, max(span.end for span in spans)
    opening = max((each for each in ends if each <= start), default=0)
    closing = min(each for each in ends if each >= end)
    done, last = max(opening, start - _CONTEXT), min(closing, end + _CONTEXT)
    parts = [("… ", False)] * (done > opening)
    for span in spans:
        parts += [(text[done : span.start], False), (text[max(done, span.start) : span.end], True)]
        done = max(done, span.end)
    parts += [(text[done:last].rstrip(), False), *[(" …", False)] * (last < closing)]
    return MarkedSentence(document.id, [part for part in parts if part[0]])
