"""A network's scores on dev: exact match on the views' own words, before any vote."""

from collections.abc import Iterator, Sequence

import torch

from tagloom.augment.examples import Example
from tagloom.corpus.tags import tags_to_spans
from tagloom.evaluation.scores import Counts
from tagloom.neural.decode import decode, emissions_of
from tagloom.neural.loss import summed_loss
from tagloom.neural.network import Network, ReadVectors

Scored = tuple[list[Example], torch.Tensor]  # a batch and its emissions


def scored_batches(network: Network, dev: Sequence[Example], read: ReadVectors) -> Iterator[Scored]:
    for batch, emissions in emissions_of(network, [each.view for each in dev], read):
        yield [dev[at] for at in batch], emissions


@torch.no_grad()
def mean_loss(network: Network, batches: Sequence[Scored]) -> float:
    total = sum(summed_loss(network, emissions, batch).item() for batch, emissions in batches)
    return total / sum(len(batch) for batch, _ in batches)


def span_counts(network: Network, batches: Sequence[Scored]) -> Counts:
    names = network.blueprint.scheme.own_tags
    correct = predicted = wanted = 0
    for batch, emissions in batches:
        ballots = decode(network, emissions, [each.view for each in batch])
        for example, ballot in zip(batch, ballots, strict=True):
            gold = set(tags_to_spans([names[tag] for tag in example.targets]))
            found = set(tags_to_spans([names[tag] for tag in ballot.tags]))
            correct += len(gold & found)
            predicted += len(found)
            wanted += len(gold)
    return Counts(correct, predicted, wanted)
