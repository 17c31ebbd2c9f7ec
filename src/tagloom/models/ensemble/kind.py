"""How an ensemble is opened and described."""

from collections.abc import Callable, Iterator
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.encoders.record import EncoderRecord
from tagloom.models.ensemble.tagger import EnsembleTagger, read_members
from tagloom.models.protocol import Kind, Loading, Predictor
from tagloom.models.systems import System


def _describe(system: System) -> str:
    members = system.settings[system.runs[0]]
    names = tr(", ").join(members)
    return tr("a combination of several taggers ({names})", names=names)


def ensemble_of(kind_of: Callable[[str, Path], Kind]) -> Kind:
    """`kind_of` finds the kind of each member."""

    def load(folder: Path, loading: Loading) -> Predictor:
        members = read_members(folder)
        taggers = [kind_of(e.kind, folder).load(folder / e.folder, loading) for e in members]
        return EnsembleTagger(taggers, [each.weight for each in members])

    def encoders(folder: Path, loading: Loading) -> Iterator[EncoderRecord]:
        for member in read_members(folder):
            yield from kind_of(member.kind, folder).encoders(folder / member.folder, loading)

    return Kind(load, _describe, one_core=False, timed_words=1_000, encoders=encoders)
