"""Places in a sentence where other spans fit the evidence about as well as the given ones."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray

from tagloom.corpus.merge import places_in
from tagloom.evaluation.review.pooling import Table
from tagloom.models.lattice import best_paths, legal_starts, legal_transitions
from tagloom.text.document import Span
from tagloom.text.tags import spans_to_tags, tags_to_spans

# A second search handicaps the given tags by this many nats, to find close runners-up.
HANDICAP = 3.0
# Logs of the rough number of ways to go wrong: where a span is invented, or an edge is moved.
_INVENTED, _MOVED_EDGE = 2.0, 1.5


@dataclass(frozen=True, slots=True)
class Place:
    """Given spans, and the spans that would replace them. At most one side is empty."""

    present: tuple[Span, ...]
    suggested: tuple[Span, ...]

    @property
    def start(self) -> int:
        return min(span.start for span in self.present + self.suggested)

    @property
    def end(self) -> int:
        return max(span.end for span in self.present + self.suggested)

    @property
    def kind(self) -> str:
        if not self.present:
            return "missing span"
        if not self.suggested:
            return "spurious span"
        ranges = [[(s.start, s.end) for s in side] for side in (self.present, self.suggested)]
        return "wrong label" if ranges[0] == ranges[1] else "wrong boundary"

    def within(self, outer: Sequence[Span]) -> "Place | None":
        """What a place in a deeper layer says of the spans inside the `outer` ones."""
        present = tuple(span for span in self.present if span not in outer)
        suggested = tuple(
            span
            for span in self.suggested
            if span not in outer
            and any(
                o.start <= span.start
                and span.end <= o.end
                and span.end - span.start < o.end - o.start
                for o in outer
            )
        )
        return Place(present, suggested) if present or suggested else None

    def rarity(self, labels: int) -> float:
        """In nats, how unlikely it is that someone who should have put `suggested` put `present`.

        There is one way to overlook a span, and there are many ways to invent or bend one.
        """
        if not self.present:
            return 0.0
        if not self.suggested:
            return _INVENTED + log(labels)
        sides = (self.present, self.suggested)
        old, new = ({e for s in side for e in (("[", s.start), ("]", s.end))} for side in sides)
        moved = _MOVED_EDGE * max(len(old - new), len(new - old))
        if {span.label for span in self.present} == {span.label for span in self.suggested}:
            return moved
        return log(labels - 1) + moved + (_INVENTED if moved else 0.0)


def differences(present: Iterable[Span], suggested: Iterable[Span]) -> list[Place]:
    """The spans that only one side has, with those that overlap gathered into one place."""
    given = set(present)
    groups = map(sorted, places_in(given.symmetric_difference(suggested)))
    return [
        Place(tuple(s for s in group if s in given), tuple(s for s in group if s not in given))
        for group in groups
    ]


class PlaceFinder:
    def __init__(self, tags: Sequence[str]) -> None:
        self._tags = tags
        self._numbers = {tag: number for number, tag in enumerate(tags)}
        self._transitions, self._starts = legal_transitions(tags), legal_starts(tags)

    def numbers(self, spans: Iterable[Span], length: int) -> NDArray[np.int64]:
        return np.array([self._numbers[tag] for tag in spans_to_tags(spans, length)], np.int64)

    def best_spans(self, scores: Table) -> tuple[Span, ...]:
        """The spans of the legal tag sequence with the highest total."""
        path = best_paths(scores.astype(np.float64), [len(scores)], self._transitions, self._starts)
        return tags_to_spans([self._tags[number] for number in path])

    def find(self, present: Sequence[Span], scores: Table) -> list[Place]:
        """Places that do not overlap, from a sentence's log probabilities."""
        given = self.numbers(present, len(scores))
        places: list[Place] = []
        taken = np.zeros(len(scores), bool)
        for handicap in (0, HANDICAP):
            handicapped = scores.copy()
            handicapped[np.arange(len(scores)), given] -= handicap
            if (handicapped.argmax(axis=1) == given).all():
                continue
            for place in differences(present, self.best_spans(handicapped)):
                if not taken[place.start : place.end].any():
                    taken[place.start : place.end] = True
                    places.append(place)
        return places

    def changes(self, place: Place) -> tuple[NDArray[np.int64], ...]:
        """The words whose tag would change, their present tags and their suggested ones."""
        old, new = (self.numbers(side, place.end) for side in (place.present, place.suggested))
        words = np.flatnonzero(old != new)
        return words, old[words], new[words]
