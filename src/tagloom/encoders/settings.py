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
    """A Hugging Face name or a local folder. `auto` looks in `by_language`, and otherwise takes
    multilingual BERT."""
    by_language: dict[str, str | Shortlist] = Field(default={"en": "google-bert/bert-base-cased"})
    """For each language, an encoder or a list of up to 10. The run keeps a list's first, unless
    another clearly suits your labels better."""
    layers: PositiveInt = 4
    """A frozen encoder gives each word the outputs of this many last layers."""
    depth: PositiveInt | None = None
    """Uses only this many of the encoder's layers, which is faster."""
    tune_layers: NonNegativeInt | Literal["all", "most"] = 0
    """How many of the top layers learn from your labels. `most` is two thirds, and `all` is all."""
    tuned_outputs: PositiveInt = 1
    """The same as `layers`, for the papers' network on an encoder that learns."""
    precision: Precision | Literal["int8"] = "auto"
    """`float32`, `bfloat16` or `int8`. `auto` takes bfloat16 where the processor has it, so a few
    spans can differ between computers. The cost of int8 in F is known for only one encoder."""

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
