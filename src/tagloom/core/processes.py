"""Worker processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork inherits the parent's handler
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def start_one_core_worker() -> None:
    """It must run before numpy is imported, which is when BLAS reads these."""
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    start_worker()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
