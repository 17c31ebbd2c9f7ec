"""A frozen encoder's matrix products in 8-bit integers, on x86 CPUs.

Each row of input has a scale of its own, so a vector does not depend on its batch. The few
channels that dwarf the rest are first evened out against the weights (SmoothQuant, Xiao et al.).
"""

from collections.abc import Callable

import torch
from torch import nn

from tagloom.encoders.device import INTEGER_LEVELS
from tagloom.encoders.kernels import INT8_ZERO, int8_product

_LEVELS = 127
_TINY = 1e-8

# Fixed, so that a vector depends on no other text of the user's. The loud channels belong to the
# model: any text with words, figures and punctuation shows them.
CALIBRATION = [
    tuple(text.split())
    for text in (
        "On 3 May 2021 , the feed pump ( P-101A ) at Dock Road tripped twice ; it leaked .",
        "建屋 の 配管 に 亀裂 が あっ た ため 、 2 号 機 を 停止 し た 。",
        "NO FAULT FOUND",
    )
]


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, input_peaks: torch.Tensor, levels: int = _LEVELS) -> None:
        super().__init__()
        weight = linear.weight.detach()  # (outputs, inputs)
        # A channel that calibration left quiet may be loud in a user's text.
        input_peaks = input_peaks.clamp(min=max(_TINY, float(input_peaks.median())))
        evening = (input_peaks / weight.abs().amax(0).clamp(min=_TINY)).sqrt()
        weight = weight * evening
        self._input_scales = 1 / evening
        scales = weight.abs().amax(1).clamp(min=_TINY) / levels
        self._product = int8_product((weight / scales[:, None]).round().to(torch.int8), scales)
        self._bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()
        self._rounding = torch.tensor(INT8_ZERO + 0.5)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rows = states.reshape(-1, states.shape[-1]) * self._input_scales
        peaks = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        steps = peaks.clamp_(min=_TINY).div_(_LEVELS)
        product = self._product(torch.addcmul(self._rounding, rows, 1 / steps, out=rows).byte())
        return torch.addcmul(self._bias, product, steps, out=product).view(*states.shape[:-1], -1)


@torch.no_grad()
def quantise(model: nn.Module, calibrate: Callable[[], object], precision: str) -> None:
    """Replace each Linear layer that runs while `calibrate` does."""
    peaks: dict[nn.Module, torch.Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        seen = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[layer] = torch.maximum(seen, peaks.get(layer, seen))

    linears = {name: each for name, each in model.named_modules() if type(each) is nn.Linear}
    hooks = [each.register_forward_pre_hook(note) for each in linears.values()]
    calibrate()
    for hook in hooks:
        hook.remove()
    for name, linear in linears.items():
        if linear in peaks:
            model.set_submodule(name, Int8Linear(linear, peaks[linear], INTEGER_LEVELS[precision]))
