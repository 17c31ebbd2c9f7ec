"""How a cascade is opened and described."""

from collections.abc import Callable, Iterable
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.encoders.record import EncoderRecord
from tagloom.models.cascade.tagger import FIRST, SECOND, Cascade, CascadeTagger
from tagloom.models.protocol import Kind, Loading, Predictor
from tagloom.models.systems import ONLY_RUN, System


def _describe(system: System) -> str:
    return tr(
        "the fast model, which passes its least sure sentences, about {share:.0%} of the words, "
        "to {teacher}",
        **system.settings[ONLY_RUN],
    )


def cascade_of(kind_of: Callable[[str, Path], Kind]) -> Kind:
    """`kind_of` finds the kind of each of its taggers."""

    def load(folder: Path, loading: Loading) -> Predictor:
        stored = Cascade.load(folder)
        first = kind_of(stored.first, folder).load(folder / FIRST, loading)
        second = kind_of(stored.second, folder).load(folder / SECOND, loading)
        return CascadeTagger(first, second, stored.most_doubt)

    def encoders(folder: Path, loading: Loading) -> Iterable[EncoderRecord]:
        return kind_of(Cascade.load(folder).second, folder).encoders(folder / SECOND, loading)

    return Kind(load, _describe, one_core=False, timed_words=6_000, encoders=encoders)
