"""How a fast model is opened and described."""

from pathlib import Path

from tagloom.core.translation import tr
from tagloom.models.protocol import Kind, Loading, Predictor
from tagloom.models.systems import ONLY_RUN, System


def _load(folder: Path, loading: Loading) -> Predictor:
    from tagloom.models.fast.student import Student
    from tagloom.models.fast.tagger import FastTagger

    return FastTagger(Student.load(folder))


def _describe(system: System) -> str:
    return tr(
        "a small network that needs no encoder, and learned to copy {teacher}",
        **system.settings[ONLY_RUN]["lessons"],
    )


FAST = Kind(_load, _describe)
