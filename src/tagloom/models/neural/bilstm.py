"""A bidirectional LSTM over views laid end to end."""

import torch
from torch import nn

from tagloom.encoders.device import number_format


class BiLstm(nn.Module):
    """Two plain LSTMs on padded input, the second reading each view backwards.

    torch's packed form gives the same result, but on a CPU its backward pass takes time that
    grows with the square of the length: three times as long at 60 words.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, hidden)
        self.behind = nn.LSTM(width, hidden)

    def forward(self, words: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """From (words, width) to (positions, views, 2 * hidden), with filler past a view's end."""
        starts = lengths.cumsum(0) - lengths
        steps = torch.arange(int(lengths.max()), device=lengths.device)[:, None]
        forwards = steps.minimum(lengths - 1)  # (positions, views)
        backwards = lengths - 1 - forwards
        # Not every CPU's fused LSTM takes bfloat16.
        mixed = (
            torch.is_autocast_enabled("cpu")
            and number_format("auto", words.device) == torch.bfloat16
        )
        with torch.autocast("cpu", enabled=mixed):
            ahead = self.ahead(_rows(words.float(), starts + forwards))[0]
            behind = self.behind(_rows(words.float(), starts + backwards))[0]
        views = torch.arange(len(lengths), device=lengths.device)
        turned_back = _rows(behind.flatten(0, 1), backwards * len(lengths) + views)
        return torch.cat([ahead, turned_back], dim=2)


def _rows(table: torch.Tensor, numbers: torch.Tensor) -> torch.Tensor:
    return table.index_select(0, numbers.flatten()).view(*numbers.shape, -1)
