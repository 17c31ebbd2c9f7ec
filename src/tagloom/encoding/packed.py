"""A frozen encoder's matrix products through oneDNN, with the weights laid out once.

torch's default lays them out at every call, and in float32 leaves AVX-512 unused on AMD CPUs.
"""

import torch
from torch import nn

USUAL_ROWS = 1024  # a hint for the layout; any number of rows works


class PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), USUAL_ROWS)
        self._bias = None if linear.bias is None else linear.bias.detach()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        product: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            states, self._packed, self._bias, "none", [], ""
        )
        return product


def can_pack(device: torch.device) -> bool:
    return device.type == "cpu" and torch.cpu._is_avx512_supported()


def pack(model: nn.Module) -> None:
    """Replace each Linear layer, one at a time, so that the weights are never held twice."""
    for name in [name for name, each in model.named_modules() if type(each) is nn.Linear]:
        linear = model.get_submodule(name)
        assert isinstance(linear, nn.Linear)
        model.set_submodule(name, PackedLinear(linear))
