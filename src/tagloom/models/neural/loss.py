"""pytorch-crf's negative log-likelihood, for whole and for partial knowledge of the tags."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from tagloom.models.augment.examples import Example
from tagloom.models.augment.scheme import BARRED, Side, TagScheme

# As good as impossible, and finite, which keeps gradients finite too.
FORBIDDEN = -1e3
# Of a sentence in a deeper layer. Few have spans that nest, and with equal weights a short run
# learns only to repeat the layer above.
NESTED_WEIGHT, FLAT_WEIGHT = 2.5, 0.5


def summed_loss(
    crf: CRF, scheme: TagScheme, emissions: torch.Tensor, examples: Sequence[Example]
) -> torch.Tensor:
    """The loss of each example in each layer that it has, added up."""
    outer, *deeper = emissions.chunk(scheme.layers, dim=2)
    loss = _layer_loss(crf, scheme, outer, examples)
    side: Side = "network" if scheme.tags == scheme.own_tags else "a"
    for depth, scores in enumerate(deeper):
        by_weight: dict[float, dict[int, Example]] = {}
        for at, example in enumerate(examples):
            if example.inner:
                above, own = (example.targets, *example.inner)[depth : depth + 2]
                weight = FLAT_WEIGHT if own == above else NESTED_WEIGHT
                by_weight.setdefault(weight, {})[at] = replace(example, targets=own, side=side)
        for weight, group in by_weight.items():
            longest = max(len(each.targets) for each in group.values())
            chosen = scores[:longest, list(group)]
            loss = loss + weight * _layer_loss(crf, scheme, chosen, list(group.values()))
    return loss


def _layer_loss(
    crf: CRF, scheme: TagScheme, emissions: torch.Tensor, examples: Sequence[Example]
) -> torch.Tensor:
    """`emissions` is (positions, examples, tags).

    Where targets are in one corpus's own tags, the likelihood is summed over every path of
    the network's tags that restores to them. An O also stands for any label that is unchecked.
    """
    rows = [torch.tensor(example.targets) for example in examples]
    targets = pad_sequence(rows, padding_value=-1).to(emissions.device)  # (positions, examples)
    mask = targets >= 0
    targets = targets.clamp(min=0)
    if all(example.side == "network" and not example.unchecked for example in examples):
        likelihood: torch.Tensor = crf(emissions, targets, mask)
        return -likelihood

    meanings = _meanings(scheme, examples).to(emissions.device)
    restores = meanings == targets[:, :, None]  # (positions, examples, tags)
    # Any one right path has the same score under both, which leaves their two normalisers.
    path = restores.int().argmax(dim=2)
    for at, example in enumerate(examples):
        hidden = torch.isin(meanings[at], meanings.new_tensor(example.unchecked))
        restores[:, at] |= (targets[:, at, None] == 0) & hidden
    possible = emissions.masked_fill(meanings == BARRED, FORBIDDEN)
    right = emissions.masked_fill(~restores, FORBIDDEN)
    loss: torch.Tensor = crf(right, path, mask) - crf(possible, path, mask)
    return loss


def _meanings(scheme: TagScheme, examples: Sequence[Example]) -> torch.Tensor:
    """(examples, tags): the target that each of the network's tags would meet."""
    by_side = {"network": list(range(len(scheme.tags))), "a": scheme.as_a, "b": scheme.as_b}
    return torch.tensor([by_side[example.side] for example in examples])
