"""Trades precision for recall where a network finds too few spans, as sparse labels teach it to."""

from collections.abc import Mapping, Sequence

import torch

from tagloom.evaluation.scores import Counts
from tagloom.neural.dev import Scored, span_counts
from tagloom.neural.network import Network

PENALTIES = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0)  # taken from the score of each untagged word


@torch.no_grad()
def balance(network: Network, dev: Sequence[Scored]) -> None:
    """The chosen penalty goes into the output layer, so that tagging needs to know nothing."""
    untagged = torch.tensor(network.blueprint.scheme.as_a, device=network.device) == 0
    counts = {
        penalty: span_counts(network, [(batch, each - penalty * untagged) for batch, each in dev])
        for penalty in PENALTIES
    }
    network.output.bias.sub_(choose_penalty(counts) * untagged)


def choose_penalty(counts: Mapping[float, Counts]) -> float:
    # On a small dev split, a gain from finding more spans than it holds is mostly luck.
    allowed = [each for each, seen in counts.items() if not each or seen.predicted <= seen.gold]
    return max(allowed, key=lambda each: (counts[each].f1, -each))
