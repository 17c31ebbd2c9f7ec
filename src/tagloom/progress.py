"""Progress bars with time left, on standard error."""

import sys
from typing import NoReturn

from tqdm import tqdm


def progress_bar(
    description: str, total: int | None, unit: str, *, done: int = 0, quiet: bool = False
) -> "tqdm[NoReturn]":
    """A bar that stays hidden for short work, and prints seldom when it goes to a log."""
    interval = 0.2 if sys.stderr.isatty() else 15.0
    return tqdm(
        desc=description,
        total=total,
        unit=f" {unit}",
        initial=done,
        delay=2.0,
        mininterval=interval,
        maxinterval=max(interval, 10.0),
        smoothing=0.05,
        disable=quiet,
    )
