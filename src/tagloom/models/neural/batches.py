"""Which views go through the network together."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tagloom.models.augment.examples import NO_SENTENCE, Example
from tagloom.models.augment.view import View
from tagloom.models.neural.settings import TrainSettings

POOLED_BATCHES = 30  # sorted together: enough for like lengths, few enough to stay mixed
POSITIONS_AT_ONCE = 4096  # padded; more are done in turns, which bounds the memory
TUNED_POSITIONS_AT_ONCE = 1024
WIDE_POSITIONS_AT_ONCE = 16384  # a wide network has a large cost for each turn


class EpochPlanner:
    """Deals examples into batches. An epoch follows from the seed and its number alone.

    In the laptop recipe an epoch shows one view of each sentence, in turn, so that every
    variant makes as many updates as the baseline. In the paper's it shows them all.
    """

    def __init__(
        self, examples: Sequence[Example], settings: TrainSettings, seed: int, *, by_passage: bool
    ) -> None:
        self._settings, self._seed, self._by_passage = settings, seed, by_passage
        self._other = [example for example in examples if example.sentence == NO_SENTENCE]
        random.Random(seed).shuffle(self._other)
        views: dict[int, list[Example]] = {}
        for example in examples:
            if example.sentence != NO_SENTENCE:
                views.setdefault(example.sentence, []).extend([example] * example.view.count)
        self._views = list(views.values())
        self.batch_count = math.ceil(len(self._own(0)) / settings.batch_size)

    def batches(self, epoch: int) -> list[list[Example]]:
        chance = random.Random(f"{self._seed} {epoch}")
        examples = self._own(epoch)
        if self._other:
            count = math.ceil(len(examples) * self._settings.other_ratio)
            turns = range(epoch * count, (epoch + 1) * count)
            examples += [self._other[turn % len(self._other)] for turn in turns]
        chance.shuffle(examples)

        # Tuned layers run on whole passages, so a passage's views had better share a batch.
        if self._by_passage:
            examples = [examples[at] for at in _passage_order([each.view for each in examples])]
        cuts = [at * len(examples) // self.batch_count for at in range(self.batch_count + 1)]
        for start, stop in pairwise([*cuts[:-1:POOLED_BATCHES], len(examples)]):
            examples[start:stop] = sorted(examples[start:stop], key=self._length)
        if self._by_passage:
            cuts = _between_passages(cuts, [each.view for each in examples])
        batches = [examples[start:stop] for start, stop in pairwise(cuts)]
        chance.shuffle(batches)
        return batches

    def _own(self, epoch: int) -> list[Example]:
        if self._settings.recipe == "paper":
            return [example for views in self._views for example in views]
        # Sentences of one passage must take the same turn to be read together.
        step = 0 if self._by_passage else 1
        return [views[(epoch + step * at) % len(views)] for at, views in enumerate(self._views)]

    def _length(self, example: Example) -> int:
        return _passage_length(example.view) if self._by_passage else len(example.view)


def in_turns(views: Sequence[View], *, by_passage: bool, wide: bool = False) -> Iterator[slice]:
    """Runs of views that are small enough to pad and hold at once."""
    limit = WIDE_POSITIONS_AT_ONCE if wide else POSITIONS_AT_ONCE
    if by_passage:
        limit = TUNED_POSITIONS_AT_ONCE
    start = longest = rows = 0
    for at, view in enumerate(views):
        same_passage = at > start and view.excerpts[0].passage == views[at - 1].excerpts[0].passage
        if by_passage and same_passage:
            continue
        length = _passage_length(view) if by_passage else len(view)
        if rows and (rows + 1) * max(longest, length) > limit:
            yield slice(start, at)
            start, longest, rows = at, 0, 0
        longest, rows = max(longest, length), rows + 1
    if views:
        yield slice(start, len(views))


def tagging_batches(views: Sequence[View], *, by_passage: bool) -> Iterator[list[int]]:
    """Indices into `views`, in batches of like length."""
    if by_passage:
        order = sorted(_passage_order(views), key=lambda at: _passage_length(views[at]))
    else:
        order = sorted(range(len(views)), key=lambda at: len(views[at]))
    for turn in in_turns([views[at] for at in order], by_passage=by_passage):
        yield order[turn]


def _between_passages(cuts: Sequence[int], views: Sequence[View]) -> list[int]:
    """Move each cut to a passage's nearest edge, unless that would empty a batch."""
    moved = [0]
    for cut, following in pairwise(cuts[1:]):
        edges = (
            at
            for at in range(moved[-1] + 1, following)
            if views[at].excerpts[0].passage != views[at - 1].excerpts[0].passage
        )
        nearest = min(((abs(at - cut), at) for at in edges), default=(0, max(cut, moved[-1] + 1)))
        moved.append(nearest[1])
    return [*moved, len(views)]


def _passage_length(view: View) -> int:
    return max(len(view), len(view.excerpts[0].passage))


def _passage_order(views: Sequence[View]) -> list[int]:
    groups: dict[object, list[int]] = {}
    for at, view in enumerate(views):
        groups.setdefault(view.excerpts[0].passage, []).append(at)
    return [at for group in groups.values() for at in group]
