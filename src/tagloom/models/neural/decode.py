"""Legal tag sequences and their marginals, in corpus A's own tags."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from tagloom.models.augment.scheme import BARRED
from tagloom.models.augment.view import NO_ORIGIN, View
from tagloom.models.augment.vote import Ballot, ballots_of
from tagloom.models.lattice import best_paths, legal_starts, legal_transitions, tag_marginals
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
        ballots.update(
            zip(batch, decode(network, emissions, [views[at] for at in batch]), strict=True)
        )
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


def decode(network: Network, emissions: torch.Tensor, views: Sequence[View]) -> list[Ballot]:
    layers = [_decode_layer(network, each, views) for each in network.by_layer(emissions)]
    return ballots_of(layers, np.cumsum([len(view) for view in views])[:-1])


def _decode_layer(
    network: Network, emissions: torch.Tensor, views: Sequence[View]
) -> tuple[NDArray[np.int16], NDArray[np.float32]]:
    scheme = network.blueprint.scheme
    opening, moving, closing = (
        each.detach().cpu().double().numpy()
        for each in (
            network.crf.start_transitions,
            network.crf.transitions,
            network.crf.end_transitions,
        )
    )
    lengths = [len(view) for view in views]
    ends = np.cumsum(lengths)
    padded = emissions.detach().cpu().double().numpy()
    scores = np.concatenate([padded[:size, at] for at, size in enumerate(lengths)])  # (words, tags)

    own = np.array(scheme.as_a)
    scores[ends - 1] += closing
    scores[:, own == BARRED] = -np.inf
    scores[np.concatenate([view.origin for view in views]) == NO_ORIGIN, 1:] = -np.inf
    from_the_start = [not view.starts_mid_sentence for view in views]
    scores[(ends - lengths)[from_the_start]] += legal_starts(scheme.tags)

    lattice = (scores, lengths, moving + legal_transitions(scheme.tags), opening)
    tags = own[best_paths(*lattice)].astype(np.int16)
    restore = own[:, None] == np.arange(len(scheme.own_tags))  # (tags, own tags)
    marginals = (tag_marginals(*lattice) @ restore).astype(np.float32)
    return tags, marginals
