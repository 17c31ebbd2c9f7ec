"""Batches that need no padding."""

from collections.abc import Iterator, Sequence
from itertools import groupby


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
