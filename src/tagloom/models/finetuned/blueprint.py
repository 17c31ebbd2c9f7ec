"""What a saved fine-tuned tagger holds beside its weights."""

from pathlib import Path

from pydantic import Field, NonNegativeInt, PositiveInt

from tagloom.core.stored import COPY_MODEL_AGAIN, Stored, StoredFormat
from tagloom.encoders.record import EncoderRecord
from tagloom.models.details.schema import Schema
from tagloom.text.glossary import Terms

_FORMAT = StoredFormat(1, COPY_MODEL_AGAIN)
_DESCRIPTION = "fine-tuned.json"
WEIGHTS_FILE = "weights.safetensors"


class Blueprint(Stored):
    encoder: EncoderRecord
    labels: list[str]
    widest: PositiveInt  # span, in words
    context: NonNegativeInt  # the words of neighbouring sentences that are read together
    nestings: list[tuple[str, str]]  # an outer label, and one that training had inside it
    glossary: Terms = Field(default={})
    details: Schema | None = None  # where it learned relations or attributes too

    def save(self, folder: Path) -> None:
        _FORMAT.write(folder / _DESCRIPTION, self.model_dump())


def read_blueprint(folder: Path, encoder: str | None = None) -> Blueprint:
    stored = _FORMAT.load(folder / _DESCRIPTION, Blueprint.of)
    return stored.model_copy(update={"encoder": stored.encoder.found_at(encoder)})
