"""What a saved neural model holds: only what tagging needs, and none of the settings' types."""

from pathlib import Path

from pydantic import Field, PositiveInt

from tagloom.core.files import read_json
from tagloom.core.stored import COPY_MODEL_AGAIN, Fields, Stored, StoredFormat
from tagloom.encoders.record import EncoderRecord
from tagloom.models.augment.plan import ViewPlan, VotePlan
from tagloom.models.augment.scheme import TagScheme
from tagloom.text.glossary import Terms

FORMAT_VERSION = 2
MANIFEST_FILE = "neural.json"
BLUEPRINT_FILE = "network.json"  # in a trained run's folder
WEIGHTS_FILE = "weights.safetensors"
FINAL, FIRST_ROUND = "final", "first-round"  # the networks that a trained run keeps


class HeadSizes(Stored):
    projection: PositiveInt | None  # None is as wide as the vectors
    hidden: PositiveInt
    spelling: bool


class Blueprint(Stored):
    """All that building a network takes."""

    scheme: TagScheme
    encoder: EncoderRecord
    head: HeadSizes
    glossary: Terms = Field(default={})


class NeuralManifest(Blueprint):
    version: int = FORMAT_VERSION
    networks: PositiveInt
    views: ViewPlan
    vote: VotePlan


def network_folder(model: Path, number: int) -> Path:
    return model / f"network-{number + 1}"


def read_manifest(folder: Path, encoder: str | None = None) -> NeuralManifest:
    stored = NeuralManifest.of(_MANIFEST_FORMAT.load(folder / MANIFEST_FILE, dict))
    return stored.model_copy(update={"encoder": stored.encoder.found_at(encoder)})


def _from_version_1(fields: Fields, path: Path) -> Fields:
    """It kept all the settings of its day beside each network, at first without `spelling`."""
    network = read_json(network_folder(path.parent, 0) / BLUEPRINT_FILE)
    return fields | {
        "scheme": network["scheme"],
        "encoder": network["encoder"]["settings"] | network["encoder"],
        "head": {"spelling": False} | network["train"],
    }


_MANIFEST_FORMAT = StoredFormat(FORMAT_VERSION, COPY_MODEL_AGAIN, {1: _from_version_1})
