"""What a trained network's folder says about it."""

from pathlib import Path

from tagloom.augment.scheme import TagScheme
from tagloom.encoding.settings import EncoderRecord
from tagloom.errors import TagloomError
from tagloom.files import read_json
from tagloom.neural.settings import TrainSettings
from tagloom.settings import Settings

BLUEPRINT_FILE = "network.json"
WEIGHTS_FILE = "weights.safetensors"


class Blueprint(Settings):
    scheme: TagScheme
    encoder: EncoderRecord
    train: TrainSettings


def load_blueprint(folder: Path, encoder: str | None = None) -> Blueprint:
    """`encoder` says where the same encoder is now."""
    try:
        blueprint = Blueprint.model_validate(read_json(folder / BLUEPRINT_FILE))
    except (ValueError, FileNotFoundError) as error:
        raise TagloomError(
            f"{folder / BLUEPRINT_FILE} is missing or damaged. Copy the whole model folder again."
        ) from error
    if encoder is None:
        return blueprint
    moved = blueprint.encoder.settings.model_copy(update={"name": str(encoder)})
    record = blueprint.encoder.model_copy(update={"settings": moved})
    return blueprint.model_copy(update={"encoder": record})
