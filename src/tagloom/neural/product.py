"""A trainable matrix product through oneDNN: in float32, torch's leaves AVX-512 unused on AMD."""

from typing import Any

import torch

from tagloom.encoding.packed import can_pack


def product(rows: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """`rows @ weight.T`."""
    if torch.is_autocast_enabled("cpu") or not can_pack(rows.device):
        return torch.nn.functional.linear(rows, weight)
    result: torch.Tensor = _Product.apply(rows, weight)  # type: ignore[no-untyped-call]
    return result


def _multiply(rows: torch.Tensor, weight: torch.Tensor) -> Any:
    return torch.ops.mkldnn._linear_pointwise(rows, weight, None, "none", [], "")


class _Product(torch.autograd.Function):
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
