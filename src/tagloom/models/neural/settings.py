"""The network's size and its training schedule."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from tagloom.core.settings import Settings
from tagloom.core.translation import tr
from tagloom.encoders.settings import EncoderSettings, Precision
from tagloom.models.augment.settings import ViewSettings, VoteSettings
from tagloom.models.finetuned.settings import FineTuneSettings

Dropout = Annotated[float, Field(ge=0, lt=1)]
Width = Annotated[int, Field(ge=1, le=8192)]

_PAPER = {
    "projection": None,
    "output_dropout": 0.0,
    "batch_size": 256,
    "learning_rate": 0.1,
    "epochs": 1000,
    "min_updates": 0,
}


class TrainSettings(Settings):
    """The defaults are the laptop recipe's. `recipe: paper` changes those not given."""

    recipe: Literal["laptop", "paper"] = "laptop"
    projection: Width | None = 256  # None is as wide as the vectors
    hidden: Width = 256
    spelling: bool = False
    dropout: Dropout = 0.5
    output_dropout: Dropout = 0.3
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: PositiveFloat = 1e-4
    head_first: bool = False
    epochs: PositiveInt = 10
    min_updates: NonNegativeInt = 300
    patience: PositiveInt = 4
    min_learning_rate: PositiveFloat = 1e-5
    clip: PositiveFloat = 5.0
    other_ratio: PositiveFloat = 1.0
    balance: bool = False
    precision: Precision = "auto"

    @model_validator(mode="before")
    @classmethod
    def _recipe_defaults(cls, given: Any) -> Any:
        is_paper = isinstance(given, dict) and given.get("recipe") == "paper"
        return _PAPER | given if is_paper else given


class Variant(Settings):
    views: ViewSettings = ViewSettings()
    encoder: EncoderSettings = EncoderSettings()
    train: TrainSettings = TrainSettings()
    vote: VoteSettings = VoteSettings()
    # Given this, the variant is a fine-tuned encoder that scores whole spans, and no BiLSTM-CRF.
    fine_tune: FineTuneSettings | None = None

    @model_validator(mode="after")
    def _fits_its_tagger(self) -> Self:
        if self.fine_tune and self.views.model_dump(exclude={"glossary"}, exclude_defaults=True):
            raise ValueError(tr("with `fine_tune`, `views` takes no key but `glossary`"))
        if self.fine_tune and not self.encoder.tune_layers:
            raise ValueError(
                tr("`fine_tune` needs `encoder.tune_layers`, such as `tune_layers: most`")
            )
        return self
