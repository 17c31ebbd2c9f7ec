"""Runs a network over views, in batches."""

from collections.abc import Callable, Iterator, Sequence

import torch

from tagloom.models.augment.view import View
from tagloom.models.augment.vote import Ballot
from tagloom.models.neural.batches import tagging_batches
from tagloom.models.neural.network import Network, ReadVectors


def predict_views(
    network: Network,
    views: Sequence[View],
    read: ReadVectors,
    on_views: Callable[[int], object] = lambda _: None,
) -> list[Ballot]:
    ballots: dict[int, Ballot] = {}
    for batch, emissions in emissions_of(network, views, read):
        found = network.head.decode(emissions, [views[at] for at in batch])
        ballots.update(zip(batch, found, strict=True))
        on_views(len(batch))
    return [ballots[at] for at in range(len(views))]


@torch.no_grad()
def emissions_of(
    network: Network, views: Sequence[View], read: ReadVectors
) -> Iterator[tuple[list[int], torch.Tensor]]:
    """Batches of indices into `views`, each with the network's scores."""
    network.eval()
    for batch in tagging_batches(views, by_passage=network.tuned is not None):
        yield batch, network([views[at] for at in batch], read)
