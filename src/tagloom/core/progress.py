"""Progress bars with time left, on standard error."""

import io
import multiprocessing
import os
import sys
from typing import NoReturn

from tqdm import tqdm

from tagloom.core.events import LISTENING, emit
from tagloom.core.translation import tr


class _ToLauncher(io.StringIO):
    def write(self, text: str) -> int:
        if text.strip():
            emit("progress", text.strip())
        return len(text)


def progress_bar(
    description: str, total: int | None, unit: str, *, done: int = 0
) -> "tqdm[NoReturn]":
    """A bar that stays hidden for short work, and prints seldom when it goes to a log."""
    launched = LISTENING in os.environ
    # `sys.stderr` shows control characters as text, and a bar needs its carriage returns.
    stream = _ToLauncher() if launched else sys.__stderr__
    interval = 1.0 if launched else 0.2 if sys.stderr.isatty() else 15.0
    return tqdm(
        desc=description,
        total=total,
        unit=f" {unit}",
        initial=done,
        delay=2.0,
        mininterval=interval,
        maxinterval=max(interval, 10.0),
        smoothing=0.05,
        file=stream,
        disable=multiprocessing.parent_process() is not None,  # two bars would garble each other
        bar_format=tr("{desc} {percentage:.0f}%, {remaining} left") if launched else None,
    )
