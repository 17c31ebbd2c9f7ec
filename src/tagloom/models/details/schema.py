"""Which details a corpus teaches, and which spans they may be on."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pydantic import NonNegativeInt

from tagloom.core.stored import Stored
from tagloom.models.details.layout import SpanLayout
from tagloom.text.details import RELATION, Detail, details_of, topic_of
from tagloom.text.document import Document

LEAST_EXAMPLES = 3  # of an attribute's value
MOST_VALUES = 20  # An attribute with more is a code or a comment, which cannot be learned so.
# The farthest few links are not looked for, so that cost grows only with a document's length.
REACHED_SHARE, ROOM_TO_SPARE, FARTHEST = 0.99, 1.25, 40
MOST_BOTH_WAYS = 0.02  # So small a share of links that lead both ways is taken for slips.


class Choice(Stored):
    """A type of relation, or one value of an attribute."""

    kind: str
    label: str
    name: str
    value: Any
    ends: list[tuple[str, str]]  # the labels of head and tail. An attribute's span is both.

    @property
    def topic(self) -> str:
        return topic_of(self.kind, self.name)


class Schema(Stored):
    choices: list[Choice]
    span_reach: NonNegativeInt  # how many spans on a relation may lead, in the text's order
    sentence_reach: NonNegativeInt
    one_way: bool = False  # whether a link from one span to another rules out a link back

    @property
    def labels(self) -> list[str]:
        return sorted({label for each in self.choices for ends in each.ends for label in ends})

    def names(self, kind: str) -> list[str]:
        return sorted({each.name for each in self.choices if each.kind == kind})

    @classmethod
    def taught_by(cls, documents: Sequence[Document]) -> Self | None:
        """None where there is nothing to learn."""
        examples: dict[tuple[str, str], list[Detail]] = defaultdict(list)
        spans_apart, sentences_apart = [0], [0]
        both_ways: list[bool] = []
        for document in documents:
            details = [each for each in details_of(document) if each.head != each.tail]
            for each in details:
                examples[each.kind, each.label].append(each)
            if links := [(each.head, each.tail) for each in details if each.tail]:
                layout = SpanLayout([document])
                places = {span: at for at, span in enumerate(layout.spans)}
                ends = [(places[h], places[t]) for h, t in links if h in places and t in places]
                linked = set(ends)
                both_ways += [(t, h) in linked for h, t in ends]
                spans_apart += [abs(h - t) for h, t in ends]
                sentences_apart += [abs(layout.sentence[h] - layout.sentence[t]) for h, t in ends]
        values = Counter(own[0].topic for own in examples.values())
        choices = [
            _choice(own)
            for (kind, _), own in sorted(examples.items())
            if kind == RELATION
            or (len(own) >= LEAST_EXAMPLES and values[own[0].topic] <= MOST_VALUES)
        ]
        if not choices:
            return None
        return cls(
            choices=choices,
            span_reach=_reach(spans_apart),
            sentence_reach=max(sentences_apart),
            one_way=sum(both_ways) <= MOST_BOTH_WAYS * len(both_ways),
        )


def _choice(examples: Sequence[Detail]) -> Choice:
    first = examples[0]
    ends = sorted({(each.head.label, (each.tail or each.head).label) for each in examples})
    return Choice(kind=first.kind, label=first.label, name=first.name, value=first.value, ends=ends)


def _reach(distances: Sequence[int]) -> int:
    usual = np.quantile(distances, REACHED_SHARE, method="higher")
    return min(FARTHEST, math.ceil(ROOM_TO_SPARE * usual))
