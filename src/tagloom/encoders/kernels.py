"""Matrix products through oneDNN. Every private torch call is here, and tried before it is used.

torch's default lays weights out at every call, and in float32 leaves AVX-512 unused on AMD CPUs.
"""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import nn

USUAL_ROWS = 1024  # a hint for the layout; any number of rows works
INT8_ZERO = 128  # the fast kernels take unsigned input

Product = Callable[[torch.Tensor], torch.Tensor]


def cpu_has(feature: str, device: torch.device) -> bool:
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get(feature))


def has_kernel(dtype: torch.dtype, device: torch.device) -> bool:
    """Without AVX-512, torch's own floats are as fast."""
    needs = ("avx2", "avx512_vnni") if dtype == torch.int8 else ("avx512_f",)
    return any(cpu_has(each, device) for each in needs) and _works(dtype)


@cache
def _works(dtype: torch.dtype) -> bool:
    rows, weight = torch.full((2, 4), 2, dtype=dtype), torch.ones(3, 4, dtype=dtype)
    try:
        if dtype == torch.int8:
            found = [int8_product(weight, torch.ones(3))(rows.byte() + INT8_ZERO)]
        else:
            found = [_packed_product(weight, None)(rows), _multiply(rows, weight)]
        return all(each.tolist() == [[8] * 3] * 2 for each in found)
    except Exception as error:  # nothing is promised of a private call
        logging.getLogger("tagloom").info("oneDNN's %s kernel is not used: %s", dtype, error)
        return False


def _multiply(rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> Any:
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")


def _packed_product(weight: torch.Tensor, bias: torch.Tensor | None) -> Product:
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, USUAL_ROWS)
    return lambda rows: _multiply(rows, packed, bias)


def int8_product(weight: torch.Tensor, scales: torch.Tensor) -> Product:
    """From uint8 rows about INT8_ZERO to `rows @ (weight * scales).T` in float32."""
    zeros = torch.zeros(len(weight), dtype=torch.int64)
    weights = torch.ops.onednn.qlinear_prepack(weight, None), scales, zeros
    plain: tuple[object, ...] = None, 1.0, 0, torch.float32, "none", [], ""
    return lambda rows: torch.ops.onednn.qlinear_pointwise(rows, 1.0, INT8_ZERO, *weights, *plain)


class PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        bias = None if linear.bias is None else linear.bias.detach()
        self.forward = _packed_product(linear.weight.detach(), bias)


def pack(model: nn.Module, dtype: torch.dtype, device: torch.device) -> None:
    """Lay out frozen Linear layers, one at a time, so that the weights are never held twice."""
    if has_kernel(dtype, device):
        for name in [name for name, each in model.named_modules() if type(each) is nn.Linear]:
            linear: Any = model.get_submodule(name)
            model.set_submodule(name, PackedLinear(linear))


def product(rows: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """`rows @ weight.T`, with gradients."""
    if torch.is_autocast_enabled("cpu") or not has_kernel(torch.float32, rows.device):
        return nn.functional.linear(rows, weight)
    result: torch.Tensor = _Trainable.apply(rows, weight)  # type: ignore[no-untyped-call]
    return result


class _Trainable(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, weight: torch.Tensor) -> Any:
        context.save_for_backward(rows, weight)
        return _multiply(rows, weight)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> Any:
        rows, weight = context.saved_tensors
        for_rows, for_weight = context.needs_input_grad
        return (
            _multiply(gradient, weight.T) if for_rows else None,
            _multiply(gradient.T, rows.T) if for_weight else None,
        )
