"""What this computer offers."""

import os
from pathlib import Path


def core_count() -> int:
    """The cores that this process may use, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def tune_libraries() -> None:
    """Call before torch and numpy are imported, which is when they read these."""
    # Idle threads spin for long by default, which makes training many times slower whenever
    # another program wants a core.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # as a power of two, in cycles
    # Each size of batch gets kernels of its own, and the usual 1,024 of them hold 700 MB.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "64")
    # With small pages, a fifth of an update goes to faulting fresh tensors in.
    if Path("/sys/kernel/mm/transparent_hugepage").is_dir():
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
