"""The one rule by which commands write."""

from collections.abc import Iterable
from pathlib import Path

from tagloom.errors import TagloomError
from tagloom.translation import tr


def check_new(target: Path, inputs: Iterable[Path]) -> None:
    """An earlier export may hold corrections by now, so even that is not replaced."""
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise TagloomError(
            tr("{target} exists already, and may hold your work. Name a new output.", target=target)
        )
    for path in inputs:
        if target.resolve().is_relative_to(path.resolve()):
            raise TagloomError(
                tr(
                    "{target} is inside {path}, which is an input. Name another place.",
                    target=target,
                    path=path,
                )
            )
