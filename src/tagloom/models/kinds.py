"""The kinds of tagger, by the names that saved models hold."""

from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.models.cascade.kind import cascade_of
from tagloom.models.crf.kind import CRF
from tagloom.models.ensemble.kind import ensemble_of
from tagloom.models.fast.kind import FAST
from tagloom.models.finetuned.kind import FINE_TUNED
from tagloom.models.neural.kind import NEURAL
from tagloom.models.protocol import Kind
from tagloom.models.systems import System


def kind_of(name: str, folder: Path) -> Kind:
    if name not in KINDS:
        raise TagloomError(
            tr(
                "{folder} holds a tagger of the kind {name!r}, which this Tagloom does not know. "
                "Upgrade Tagloom to use it.",
                folder=folder,
                name=name,
            )
        )
    return KINDS[name]


KINDS = {
    "crf": CRF,
    "fine-tuned": FINE_TUNED,
    "neural": NEURAL,
    "fast": FAST,
    "ensemble": ensemble_of(kind_of),
    "cascade": cascade_of(kind_of),
}


def described(system: System) -> str:
    return KINDS[system.kind].describe(system)
