"""The projection and BiLSTM together, for a projection as wide as the paper's.

Nearly all of that network's work is the two products before the recurrence. Here they skip
padding, and are folded into one where that is less work. The result is the same.
"""

import torch
from torch import nn

from tagloom.encoders.kernels import product
from tagloom.models.neural.bilstm import BiLstm


def read_wide(
    projection: nn.Linear, lstm: BiLstm, vectors: torch.Tensor, lengths: torch.Tensor
) -> torch.Tensor:
    """As `lstm(projection(vectors), lengths)`, on a CPU."""
    weights = {
        name: torch.stack([each, getattr(lstm.behind, name)])
        for name, each in lstm.ahead.named_parameters()
    }
    inward = weights["weight_ih_l0"].flatten(0, 1)  # (both directions' gates, projection)
    if len(vectors) > len(inward):
        gates = product(vectors, product(inward, projection.weight.T))
    else:
        gates = product(product(vectors, projection.weight), inward)
    bias = (weights["bias_ih_l0"] + weights["bias_hh_l0"]).flatten()
    bias = bias + product(projection.bias[None], inward)
    gates = (gates + bias.to(gates.dtype)).view(2 * len(vectors), -1)

    # Longest first, so that the views still being read at each step are the first few.
    longest_first = lengths.argsort(descending=True, stable=True)
    steps, ranks = (torch.arange(int(lengths.max()))[:, None] < lengths[longest_first]).nonzero().T
    views = longest_first[ranks]
    starts = (lengths.cumsum(0) - lengths)[views]
    positions = torch.stack([steps, lengths[views] - 1 - steps])  # (2, words)
    direction = torch.arange(2)[:, None]
    inputs = gates.index_select(0, (2 * (starts + positions) + direction).flatten())
    by_step = torch.split(inputs.view(2, len(vectors), -1), steps.bincount().tolist(), dim=1)
    states = _recur(by_step, weights["weight_hh_l0"].to(gates.dtype)).flatten(0, 1)

    places = 2 * (positions * len(lengths) + views) + direction
    padded = states.new_zeros(2 * len(by_step) * len(lengths), states.shape[1])
    return padded.index_copy_(0, places.flatten(), states).view(len(by_step), len(lengths), -1)


def _recur(by_step: tuple[torch.Tensor, ...], weight: torch.Tensor) -> torch.Tensor:
    """From each step's (2, views, gates) to (2, words, hidden)."""
    state = cell = torch.zeros(2, by_step[0].shape[1], weight.shape[2])
    states = []
    for inputs in by_step:
        count = inputs.shape[1]
        gates = torch.baddbmm(inputs, state[:, :count], weight.mT).float()
        admit, keep, news, show = gates.chunk(4, dim=2)
        cell = keep.sigmoid() * cell[:, :count] + admit.sigmoid() * news.contiguous().tanh()
        state = show.sigmoid() * cell.tanh()
        states.append(state)
    return torch.cat(states, dim=1)
