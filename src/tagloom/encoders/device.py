"""The device and number format that this machine is fastest with."""

import os

import torch

from tagloom.core.machine import core_count
from tagloom.encoders.kernels import cpu_has, has_kernel


def best_device() -> torch.device:
    """CUDA, then MPS, then every core of the CPU. TAGLOOM_DEVICE overrides the choice."""
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(core_count())
    if name := os.environ.get("TAGLOOM_DEVICE"):
        return torch.device(name)
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def number_format(precision: str, device: torch.device) -> torch.dtype:
    """Emulated bfloat16 is slower than float32, so `auto` takes it only where it is native."""
    if precision != "auto":
        return torch.bfloat16 if precision == "bfloat16" else torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = cpu_has("avx512_bf16", device)
    return torch.bfloat16 if native else torch.float32


def frozen_format(precision: str, device: torch.device, *, can_quantise: bool) -> torch.dtype:
    """As `number_format`, or int8. Where that cannot run, float32 stands in."""
    if precision != "int8":
        return number_format(precision, device)
    return torch.int8 if can_quantise and has_kernel(torch.int8, device) else torch.float32


def int8_is_faster() -> bool:
    """Native bfloat16 is as fast, and closer."""
    device = best_device()
    return has_kernel(torch.int8, device) and number_format("auto", device) == torch.float32
