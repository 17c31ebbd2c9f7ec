"""How a fine-tuned tagger is opened and described."""

from pathlib import Path

from tagloom.core.translation import tr
from tagloom.encoders.record import EncoderRecord
from tagloom.models.finetuned.blueprint import read_blueprint
from tagloom.models.protocol import Kind, Loading, Predictor
from tagloom.models.systems import System


def _load(folder: Path, loading: Loading) -> Predictor:
    from tagloom.models.finetuned.tagger import FineTunedTagger

    return FineTunedTagger(folder, loading)


def _encoders(folder: Path, loading: Loading) -> list[EncoderRecord]:
    return [read_blueprint(folder, loading.encoder).encoder]


def _describe(system: System) -> str:
    traits = (
        tr("a fine-tuned encoder that scores whole spans"),
        system.settings[system.runs[0]]["glossary"] and tr("with the glossary as evidence"),
    )
    return tr(", ").join(filter(None, traits))


FINE_TUNED = Kind(_load, _describe, one_core=False, timed_words=1_500, encoders=_encoders)
