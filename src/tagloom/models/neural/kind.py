"""How a neural tagger is opened and described."""

from pathlib import Path

from tagloom.core.translation import tr
from tagloom.encoders.record import EncoderRecord
from tagloom.models.protocol import Kind, Loading, Predictor
from tagloom.models.systems import System


def _load(folder: Path, loading: Loading) -> Predictor:
    from tagloom.models.neural.tagger import NeuralTagger

    return NeuralTagger.load(folder, loading)


def _encoders(folder: Path, loading: Loading) -> list[EncoderRecord]:
    from tagloom.models.neural.blueprint import read_manifest

    return [read_manifest(folder, loading.encoder).encoder]


def _describe(system: System) -> str:
    settings = system.settings[system.runs[0]]
    views = settings["views"]
    method = {
        "plain": tr("a neural tagger that reads single sentences"),
        "cycle": tr("a neural tagger that reads sentences repeated in a cycle"),
        "randpad": tr("a neural tagger that reads sentences with random padding"),
        "context": tr("a neural tagger that reads sentences among their real neighbours"),
        "mention": tr("a neural tagger that reads sentences with their spans swapped for others"),
    }[views["method"]]
    other = {
        "joint": tr("also trained on the other corpus, in joint labels"),
        "summed": tr("also trained on the other corpus, summing over joint labels"),
        "heads": tr("also trained on the other corpus, with a head for each"),
    }.get(views["other"])
    traits = (
        method,
        views["n_aug"] > 1 and tr("with a vote over {views} views", views=views["n_aug"]),
        views["vectors"] == "reuse"
        and tr("whose views copy the sentence's vectors and are not encoded afresh"),
        views["glossary"] and tr("with the glossary as evidence"),
        settings["encoder"]["tune_layers"] and tr("with the encoder fine-tuned"),
        settings["train"]["spelling"] and tr("told each word's capitals and digits"),
        settings["train"]["balance"] and tr("tuned to find more"),
        other,
        settings["vote"]["across_seeds"] and tr("voting across seeds"),
    )
    return tr(", ").join(filter(None, traits))


NEURAL = Kind(_load, _describe, one_core=False, timed_words=1_500, encoders=_encoders)
