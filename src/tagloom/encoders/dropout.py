"""Dropout at a quarter of torch's cost on a CPU, where one thread draws every mask."""

import torch
from torch import nn

_DRAWS = 2**16  # each 64-bit random number serves four elements


class Dropout(nn.Module):
    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = p

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        if not self.training or not self.p or states.device.type != "cpu":
            return nn.functional.dropout(states, self.p, self.training)
        count, dropped = states.numel(), int(self.p * _DRAWS)
        bits = torch.empty(-(-count // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[:count].view(states.shape)
        kept = draws.ge_(dropped - _DRAWS // 2).to(states.dtype)
        return states * kept.mul_(_DRAWS / (_DRAWS - dropped))
