"""pytorch-crf's negative log-likelihood, for whole and for partial knowledge of the tags."""

from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from tagloom.augment.examples import Example
from tagloom.augment.scheme import BARRED, TagScheme
from tagloom.neural.network import FORBIDDEN, Network


def summed_loss(
    network: Network, emissions: torch.Tensor, examples: Sequence[Example]
) -> torch.Tensor:
    """The loss of each example, added up. `emissions` is (positions, examples, tags).

    Where targets are in one corpus's own tags, the likelihood is summed over every path of
    the network's tags that restores to them.
    """
    rows = [torch.tensor(example.targets) for example in examples]
    targets = pad_sequence(rows, padding_value=-1).to(emissions.device)  # (positions, examples)
    mask = targets >= 0
    targets = targets.clamp(min=0)
    if all(example.side == "network" for example in examples):
        likelihood: torch.Tensor = network.crf(emissions, targets, mask)
        return -likelihood

    meanings = _meanings(network.blueprint.scheme, examples).to(emissions.device)
    restores = meanings == targets[:, :, None]  # (positions, examples, tags)
    possible = emissions.masked_fill(meanings == BARRED, FORBIDDEN)
    right = emissions.masked_fill(~restores, FORBIDDEN)
    # Any one right path has the same score under both, which leaves their two normalisers.
    path = restores.int().argmax(dim=2)
    loss: torch.Tensor = network.crf(right, path, mask) - network.crf(possible, path, mask)
    return loss


def _meanings(scheme: TagScheme, examples: Sequence[Example]) -> torch.Tensor:
    """(examples, tags): the target that each of the network's tags would meet."""
    by_side = {"network": list(range(len(scheme.tags))), "a": scheme.as_a, "b": scheme.as_b}
    return torch.tensor([by_side[example.side] for example in examples])
