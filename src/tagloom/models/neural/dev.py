"""A network's scores on dev: exact match on the views' outermost spans, before any vote."""

from collections.abc import Iterator, Sequence

import torch

from tagloom.models.augment.examples import Example
from tagloom.models.augment.vote import Ballot
from tagloom.models.neural.decode import emissions_of
from tagloom.models.neural.network import Network, ReadVectors
from tagloom.text.scores import Counts, count_tagged

Scored = tuple[list[Example], torch.Tensor]  # a batch and its emissions


def scored_batches(network: Network, dev: Sequence[Example], read: ReadVectors) -> Iterator[Scored]:
    for batch, emissions in emissions_of(network, [each.view for each in dev], read):
        yield [dev[at] for at in batch], emissions


@torch.no_grad()
def mean_loss(network: Network, batches: Sequence[Scored]) -> float:
    total = sum(network.head.loss(emissions, batch).item() for batch, emissions in batches)
    return total / sum(len(batch) for batch, _ in batches)


def span_counts(network: Network, batches: Sequence[Scored]) -> Counts:
    examples = [example for batch, _ in batches for example in batch]
    return count_spans(examples, decoded(network, batches), network.blueprint.scheme.own_tags)


def decoded(network: Network, batches: Sequence[Scored]) -> list[Ballot]:
    return [
        ballot
        for batch, emissions in batches
        for ballot in network.head.decode(emissions, [each.view for each in batch])
    ]


def count_spans(
    examples: Sequence[Example], ballots: Sequence[Ballot], names: Sequence[str]
) -> Counts:
    return count_tagged(
        (
            [names[tag] for tag in example.targets],
            [names[0 if tag in example.unchecked else tag] for tag in ballot.tags],
        )
        for example, ballot in zip(examples, ballots, strict=True)
    )
