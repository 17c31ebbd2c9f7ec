"""Which encoder gives the word vectors, and how."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt

from tagloom.settings import Settings

MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
Precision = Literal["auto", "float32", "bfloat16"]


class EncoderSettings(Settings):
    name: str = Field(default="auto", min_length=1)
    by_language: dict[str, str] = Field(default={"en": "google-bert/bert-base-cased"})
    layers: PositiveInt = 4
    depth: PositiveInt | None = None
    tune_layers: NonNegativeInt | Literal["all"] = 0
    precision: Precision | Literal["int8"] = "auto"

    def for_language(self, language: str) -> Self:
        """These settings with a definite name, which still holds in another folder."""
        name = self.name
        if name == "auto":
            name = self.by_language.get(language, MULTILINGUAL_ENCODER)
        folder = Path(name).expanduser()
        name = str(folder.resolve()) if folder.is_dir() else name
        return self.model_copy(update={"name": name, "by_language": {}})


class EncoderRecord(Settings):
    """The encoder that made a set of vectors."""

    settings: EncoderSettings
    sha256: str
    width: int
