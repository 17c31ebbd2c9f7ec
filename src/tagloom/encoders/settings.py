"""Which encoder gives the word vectors, and how."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt

from tagloom.core.settings import Settings

MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
Precision = Literal["auto", "float32", "bfloat16"]
Shortlist = Annotated[list[str], Field(min_length=1, max_length=10)]


class EncoderSettings(Settings):
    name: str = Field(default="auto", min_length=1)
    by_language: dict[str, str | Shortlist] = Field(default={"en": "google-bert/bert-base-cased"})
    layers: PositiveInt = 4
    depth: PositiveInt | None = None
    tune_layers: NonNegativeInt | Literal["all", "most"] = 0
    tuned_outputs: PositiveInt = 1
    precision: Precision | Literal["int8"] = "auto"

    def shortlist(self, language: str) -> list[str]:
        """The encoders that may serve, the likeliest first."""
        if self.name != "auto":
            return [self.name]
        names = self.by_language.get(language, MULTILINGUAL_ENCODER)
        return [names] if isinstance(names, str) else names

    def named(self, name: str) -> Self:
        """These settings with a definite name, which still holds in another folder."""
        return self.model_copy(update={"name": located(name), "by_language": {}})


def located(name: str) -> str:
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name
