"""The two recipes' learning rates, as functions of training's progress."""

import math
from dataclasses import dataclass, field

from tagloom.models.neural.settings import TrainSettings

WARM_UP_SHARE = 0.2
CURVE_POINTS = 8


@dataclass
class Progress:
    """All that a resumed run must know, beside its weights and its optimiser's state."""

    epoch: int = 0
    updates: int = 0
    rate_scale: float = 1.0
    best_loss: float = math.inf
    stale_epochs: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)


class OneCycle:
    """The laptop recipe: warm up, then fall to zero. The last weights are kept."""

    def __init__(self, settings: TrainSettings, batch_count: int) -> None:
        self.epochs = max(settings.epochs, math.ceil(settings.min_updates / batch_count))
        self._updates = self.epochs * batch_count

    def rate_scale(self, progress: Progress) -> float:
        done = (progress.updates + 0.5) / self._updates
        if done < WARM_UP_SHARE:
            return done / WARM_UP_SHARE
        return (1 + math.cos(math.pi * (done - WARM_UP_SHARE) / (1 - WARM_UP_SHARE))) / 2

    def wants_dev(self, progress: Progress) -> bool:
        return (self.epochs - progress.epoch) % math.ceil(self.epochs / CURVE_POINTS) == 0

    def note_dev_loss(self, progress: Progress, loss: float) -> bool:
        """Returns whether to remember these weights, and go back to them at the end."""
        return False

    def finished(self, progress: Progress) -> bool:
        return progress.epoch >= self.epochs


class Plateau:
    """The paper's: halve the rate when the dev loss stalls. The best weights are kept."""

    def __init__(self, settings: TrainSettings) -> None:
        self._settings = settings
        self.epochs = settings.epochs

    def rate_scale(self, progress: Progress) -> float:
        return progress.rate_scale

    def wants_dev(self, progress: Progress) -> bool:
        return True

    def note_dev_loss(self, progress: Progress, loss: float) -> bool:
        if loss < progress.best_loss:
            progress.best_loss, progress.stale_epochs = loss, 0
            return True
        progress.stale_epochs += 1
        if progress.stale_epochs == self._settings.patience:
            progress.rate_scale, progress.stale_epochs = progress.rate_scale / 2, 0
        return False

    def finished(self, progress: Progress) -> bool:
        rate = self._settings.learning_rate * progress.rate_scale
        return rate < self._settings.min_learning_rate or progress.epoch >= self.epochs
