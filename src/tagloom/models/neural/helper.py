"""A second process for training. Small batches keep one process from using its cores well."""

import multiprocessing
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import torch

from tagloom.core.processes import start_worker
from tagloom.encoders.device import best_device

_THREADS = "OMP_NUM_THREADS"


def can_help() -> bool:
    return best_device().type == "cpu" and torch.get_num_threads() > 1


@contextmanager
def half_the_cores() -> Iterator[None]:
    """For this process, and for any that it starts."""
    given, threads = os.environ.get(_THREADS), torch.get_num_threads()
    os.environ[_THREADS] = str(threads // 2)
    torch.set_num_threads(threads // 2)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        del os.environ[_THREADS]
        if given is not None:
            os.environ[_THREADS] = given


@contextmanager
def meanwhile(job: Callable[[], object]) -> Iterator[None]:
    """Do `job` in another process, and wait for it at the end.

    It fails silently. The caller then does what is left undone, and meets any error itself.
    """
    helper = multiprocessing.get_context("spawn").Process(target=_help, args=(job,))
    helper.start()
    try:
        yield
        helper.join()
    finally:
        helper.kill()


def _help(job: Callable[[], object]) -> None:
    start_worker()
    with suppress(Exception):
        job()
