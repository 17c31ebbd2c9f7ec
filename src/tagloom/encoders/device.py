"""The device and number format that this machine is fastest with."""

import os

import torch

from tagloom.core.machine import core_count
from tagloom.encoders.kernels import cpu_has, has_kernel

# The largest weight in each kind of integers. Without VNNI, the sums of 8-bit weights overflow.
INTEGER_LEVELS = {"int8": 127, "int7": 63}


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
    if precision not in INTEGER_LEVELS:
        return number_format(precision, device)
    fits = precision == "int7" or cpu_has("avx512_vnni", device)
    return torch.int8 if fits and can_quantise and has_kernel(torch.int8, device) else torch.float32


def faster_integers() -> str | None:
    """The key of `INTEGER_LEVELS` that runs here, unless floats are as fast, as they are on AMX."""
    device = best_device()
    if not has_kernel(torch.int8, device) or cpu_has("amx_bf16", device):
        return None
    return "int8" if cpu_has("avx512_vnni", device) else "int7"
