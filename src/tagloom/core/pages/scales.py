"""Axes for the plots. The templates draw; this only says where."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor, log10


@dataclass(frozen=True, slots=True)
class Scale:
    ticks: list[float]  # the first and last are the axis's ends

    def at(self, value: float, start: float = 0, end: float = 100) -> float:
        """Where a value lies on an axis drawn from `start` to `end`. It never leaves the axis."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(start + min(1.0, max(0.0, share)) * (end - start), 2)


def linear_scale(values: Iterable[float], most_steps: int = 6) -> Scale:
    """Round ticks that cover the values."""
    low, high = min(values := list(values)), max(values)
    rough = (high - low) / most_steps or abs(high) / 10 or 1
    unit = 10.0 ** floor(log10(rough))
    step = next(size * unit for size in (1, 2, 5, 10, 20) if size * unit >= rough)
    first = floor(low / step + 1e-9)
    last = max(ceil(high / step - 1e-9), first + 1)
    return Scale([round(count * step, 12) for count in range(first, last + 1)])
