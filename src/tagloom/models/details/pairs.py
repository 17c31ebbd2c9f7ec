"""The candidates for details: ordered pairs of spans. A span with itself stands for its attributes.

So one scorer serves both. A table of scores is (pairs, the schema's choices).
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tagloom.models.details.layout import Numbers, SpanLayout
from tagloom.models.details.schema import Schema
from tagloom.text.denial.marking import Cues
from tagloom.text.denial.meaning import meaning_of
from tagloom.text.details import ATTRIBUTE, RELATION, Detail, details_of, speaks_of
from tagloom.text.document import Document

Table = NDArray[np.float32]
# In log-odds. A learned denial starts from what the cues say, so a few labels cannot make it worse.
TRUST_IN_CUES = 3.0


class Pairs(SpanLayout):
    def __init__(self, documents: Sequence[Document], schema: Schema, cues: Cues) -> None:
        super().__init__(documents)
        self.schema, self._cues = schema, cues
        numbers = {label: number for number, label in enumerate(schema.labels)}
        self.label_count = len(numbers) + 1  # the last is any label that no detail is on
        self.label = np.array([numbers.get(s.label, len(numbers)) for s in self.spans], np.int64)
        # By whether the pair is one span, then by its two labels.
        possible = np.zeros((2, self.label_count, self.label_count, len(schema.choices)), bool)
        for at, choice in enumerate(schema.choices):
            for head, tail in choice.ends:
                possible[int(choice.kind == ATTRIBUTE), numbers[head], numbers[tail], at] = True
        steps = np.arange(-schema.span_reach, schema.span_reach + 1)
        heads = np.repeat(np.arange(len(self.spans)), len(steps))
        tails = heads + np.tile(steps, len(self.spans))
        heads, tails = (each[(tails >= 0) & (tails < len(self.spans))] for each in (heads, tails))
        allowed = possible[(heads == tails).astype(int), self.label[heads], self.label[tails]]
        kept = allowed.any(axis=1) & (self.document[heads] == self.document[tails])
        kept &= abs(self.sentence[heads] - self.sentence[tails]) <= schema.sentence_reach
        self.head: Numbers = heads[kept]
        self.tail: Numbers = tails[kept]
        self.allowed: NDArray[np.bool_] = allowed[kept]

    def __len__(self) -> int:
        return len(self.head)

    def between(self, label_of: Numbers) -> Numbers:
        """For each pair, how many spans between its two have the label of span `label_of`."""
        is_of = self.label[:, None] == np.arange(self.label_count)
        before = np.concatenate([np.zeros((1, self.label_count), np.int64), is_of.cumsum(axis=0)])
        left, right = np.minimum(self.head, self.tail), np.maximum(self.head, self.tail)
        label = self.label[label_of]
        counts: Numbers = before[right, label] - before[np.minimum(left + 1, right), label]
        return counts

    @cached_property
    def prior(self) -> Table:
        """The log-odds that scorers add to."""
        prior = np.zeros(self.allowed.shape, np.float32)
        meant = [e.kind == ATTRIBUTE and meaning_of(e.label) for e in self.schema.choices]
        if any(meant):
            by_document = zip(self.documents, self.span_edges, self.span_edges[1:], strict=False)
            said = [
                m for d, a, b in by_document for m in self._cues.meanings(d.text, self.spans[a:b])
            ]
            for at, meaning in enumerate(meant):
                if meaning:
                    agrees = np.array([each == meaning for each in said], bool)[self.head]
                    prior[:, at] = np.where(agrees, TRUST_IN_CUES, -TRUST_IN_CUES)
        return prior

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """Where a person looked, so that the lack of a detail is evidence."""
        checked = [[speaks_of(d, e.topic) for e in self.schema.choices] for d in self.documents]
        by_document = np.array(checked, bool).reshape(-1, len(self.schema.choices))
        known = self.allowed & by_document[self.document[self.head]]
        return np.asarray(known | (self.wanted > 0))

    @cached_property
    def wanted(self) -> Table:
        """1 for each detail that the documents have."""
        places = {
            key: at for at, key in enumerate(zip(self.document.tolist(), self.spans, strict=True))
        }
        rows = {
            key: at
            for at, key in enumerate(zip(self.head.tolist(), self.tail.tolist(), strict=True))
        }
        columns = {(each.kind, each.label): at for at, each in enumerate(self.schema.choices)}
        wanted = np.zeros(self.allowed.shape, np.float32)
        for number, document in enumerate(self.documents):
            for each in details_of(document):
                head, tail = (places.get((number, s)) for s in (each.head, each.tail or each.head))
                row, column = rows.get((head, tail)), columns.get((each.kind, each.label))
                if row is not None and column is not None and self.allowed[row, column]:
                    wanted[row, column] = 1
        return wanted

    def _beats_reverse(self, chances: NDArray[np.float32]) -> NDArray[np.bool_]:
        """For each pair, whether it is likelier than the same two spans the other way round."""
        count = len(self.spans)
        own, reverse = self.head * count + self.tail, self.tail * count + self.head
        rows = np.searchsorted(own, reverse).clip(max=len(own) - 1)
        rival = np.where(own[rows] == reverse, chances[rows], -1)
        return np.asarray((chances > rival) | ((chances == rival) & (self.head < self.tail)))

    def details(self, chances: Table, least: Mapping[str, float]) -> Iterator[tuple[int, Detail]]:
        """With their documents' numbers: each pair's likeliest type, and each attribute's value.

        `least` is the chance that each kind of detail needs.
        """
        chances, choices = chances * self.allowed, self.schema.choices
        rivals = [each.kind if each.kind == RELATION else each.topic for each in choices]
        for group in dict.fromkeys(rivals):
            own = chances * [each == group for each in rivals]
            best, highest = own.argmax(axis=1), own.max(axis=1)
            kept = highest >= least[RELATION if group == RELATION else ATTRIBUTE]
            if group == RELATION and self.schema.one_way:
                kept &= self._beats_reverse(highest)
            for row in np.flatnonzero(kept).tolist():
                choice, chance = choices[best[row]], float(own[row, best[row]])
                head, tail = self.spans[self.head[row]], self.spans[self.tail[row]]
                detail = Detail.relation(head, tail, choice.name, chance)
                if choice.kind == ATTRIBUTE:
                    detail = Detail.attribute(head, choice.name, choice.value)
                yield int(self.document[self.head[row]]), detail
