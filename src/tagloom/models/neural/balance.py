"""Trades precision for recall where a network finds too few spans, as sparse labels teach it to."""

from collections.abc import Mapping, Sequence

import torch

from tagloom.models.neural.dev import Scored, span_counts
from tagloom.models.neural.network import Network
from tagloom.text.scores import Counts

PENALTIES = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0)  # taken from the score of each untagged word


def balance(network: Network, dev: Sequence[Scored]) -> None:
    counts = {each: span_counts(network, penalised(network, dev, each)) for each in PENALTIES}
    penalise(network, choose_penalty(counts))


def penalised(network: Network, dev: Sequence[Scored], penalty: float) -> list[Scored]:
    return [(batch, emissions - penalty * _untagged(network)) for batch, emissions in dev]


@torch.no_grad()
def penalise(network: Network, penalty: float) -> None:
    """The penalty goes into the output layer, so that tagging needs to know nothing."""
    network.output.bias.sub_(penalty * _untagged(network))


def _untagged(network: Network) -> torch.Tensor:
    scheme = network.blueprint.scheme
    return torch.tensor(scheme.as_a * scheme.layers, device=network.device) == 0


def choose_penalty(counts: Mapping[float, Counts]) -> float:
    # On a small dev split, a gain from finding more spans than it holds is mostly luck.
    allowed = [each for each, seen in counts.items() if not each or seen.predicted <= seen.gold]
    return max(allowed, key=lambda each: (counts[each].f1, -each))
