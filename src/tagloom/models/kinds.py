"""The kinds of tagger. A new one is a package that writes a `System`, and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.messages import Wording
from tagloom.core.translation import tr
from tagloom.models.crf.wording import WORDS as CRF_WORDS
from tagloom.models.ensemble.tagger import EnsembleTagger
from tagloom.models.ensemble.wording import WORDS as ENSEMBLE_WORDS
from tagloom.models.fast.wording import WORDS as FAST_WORDS
from tagloom.models.neural.wording import WORDS as NEURAL_WORDS
from tagloom.models.predictions import Loading, Predictor


@dataclass(frozen=True)
class Kind:
    # From a `tagger` folder. Each imports its library when called, so a CRF needs no torch.
    load: Callable[[Path, Loading], Predictor]
    words: Wording
    one_core: bool  # so bulk tagging runs a process for each core
    timed_words: int  # about what it tags in a second


def _crf(folder: Path, loading: Loading) -> Predictor:
    from tagloom.models.crf.tagger import CrfTagger

    return CrfTagger.load(folder)


def _neural(folder: Path, loading: Loading) -> Predictor:
    from tagloom.models.neural.tagger import NeuralTagger

    return NeuralTagger.load(folder, loading)


def _fast(folder: Path, loading: Loading) -> Predictor:
    from tagloom.models.fast.student import Student
    from tagloom.models.fast.tagger import FastTagger

    return FastTagger(Student.load(folder))


def _ensemble(folder: Path, loading: Loading) -> Predictor:
    return EnsembleTagger(folder, lambda name, member: kind_of(name, member).load(member, loading))


KINDS = {
    "crf": Kind(_crf, CRF_WORDS, one_core=True, timed_words=20_000),
    "fast": Kind(_fast, FAST_WORDS, one_core=True, timed_words=20_000),
    "neural": Kind(_neural, NEURAL_WORDS, one_core=False, timed_words=1_500),
    "ensemble": Kind(_ensemble, ENSEMBLE_WORDS, one_core=False, timed_words=1_000),
}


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
