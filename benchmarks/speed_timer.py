"""What both sides of the speed benchmark share. It needs the standard library alone."""

import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def task_and_job() -> tuple[str, dict[str, Any]]:
    return sys.argv[1], json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def report(**figures: object) -> None:
    unit = 2**20 if sys.platform == "darwin" else 2**10
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // unit
    print(json.dumps({"megabytes": megabytes, **figures}))
