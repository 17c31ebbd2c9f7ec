"""Ways to cut a list of texts into batches."""

from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import groupby
from typing import TypeVar

Item = TypeVar("Item", bound=Sized)


def equal_length_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices of equally long items, about `budget` positions at a time.

    No work goes to padding, and an item's result cannot depend on how far it was padded.
    """
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    for length, group in groupby(order, key=lengths.__getitem__):
        members = list(group)
        count = -(-len(members) // max(1, budget // length))
        for first in range(count):
            yield members[first::count]


def filled_batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices from short to long, as many at a time as fit end to end in `budget` positions."""
    batch: list[int] = []
    held = 0
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and held + lengths[at] > budget:
            yield batch
            batch, held = [], 0
        batch.append(at)
        held += lengths[at]
    if batch:
        yield batch


def in_order_batches(
    items: Sequence[Item], budget: float, most: int | None = None
) -> Iterator[Sequence[Item]]:
    """Runs of items that just reach `budget` positions, or have `most` items."""
    start = held = 0
    for end, item in enumerate(items, 1):
        held += len(item)
        if held >= budget or end - start == most or end == len(items):
            yield items[start:end]
            start, held = end, 0


def runs_of(lengths: Sequence[int], room: Callable[[], float]) -> Iterator[range]:
    """Cuts a document's sentences into runs. `room` gives the most words of each in turn."""
    start = 0
    while start < len(lengths):
        stop, left = start + 1, room() - lengths[start]
        while stop < len(lengths) and (left := left - lengths[stop]) >= 0:
            stop += 1
        yield range(start, stop)
        start = stop
