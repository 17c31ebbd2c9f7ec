"""Runs a separable model's layers on windows laid end to end, as one long row of pieces.

No layer then works on padding, and a batch can hold windows of any length.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import nn

ROW_MULTIPLE = 32  # oneDNN compiles its kernels anew for each number of rows


class _AlreadyEmbedded(nn.Module):
    def forward(self, input_ids: None, inputs_embeds: torch.Tensor, *_: Any, **__: Any) -> Any:
        return inputs_embeds


def lay_end_to_end(model: Any) -> nn.Module:
    """Make the model take (1, pieces, width) states and `window_lengths`.

    Returns its embeddings, which number positions and so must see each window apart.
    """
    from transformers import AttentionInterface

    embeddings: nn.Module = model.embeddings
    model.embeddings = _AlreadyEmbedded()
    AttentionInterface.register("within_windows", _attend_within_windows)
    model.set_attn_implementation("within_windows")
    return embeddings


def _attend_within_windows(
    _: nn.Module, *heads: torch.Tensor, window_lengths: Sequence[int], scaling: float, **__: Any
) -> tuple[torch.Tensor, None]:
    """Neighbouring windows of one length go together. Dropout's masks would double the cost."""
    runs = [(len(list(run)), length) for length, run in groupby(window_lengths)]
    sizes = [count * length for count, length in runs]
    parts = (torch.split(each.squeeze(0).transpose(0, 1), sizes) for each in heads[:3])
    attended = []
    for run, *inputs in zip(runs, *parts, strict=True):
        query, key, value = (each.unflatten(0, run).transpose(1, 2) for each in inputs)
        # On a CPU the fused kernel wins only in frozen float32. Plain products can halve the rest.
        if query.dtype == torch.float32 and not query.requires_grad:
            mixed = nn.functional.scaled_dot_product_attention(query, key, value, scale=scaling)
        else:
            mixed = (query * scaling @ key.mT).softmax(-1) @ value
        attended.append(mixed.transpose(1, 2).flatten(0, 1))
    return torch.cat(attended)[None], None  # (1, pieces, heads, width)
