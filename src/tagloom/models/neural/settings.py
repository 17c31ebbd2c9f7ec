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
    """`laptop` is a short AdamW schedule. `paper` is the paper's long SGD one, and changes the
    defaults of the keys that you leave out."""
    projection: Width | None = 256
    """The width to which word vectors are narrowed. `null` keeps their own."""
    hidden: Width = 256
    """The size of the LSTM, in each direction."""
    spelling: bool = False
    """Whether the network is told each word's capitals and digits, which helps an uncased
    encoder."""
    dropout: Dropout = 0.5
    """The dropout on word vectors."""
    output_dropout: Dropout = 0.3
    """The dropout after the LSTM."""
    batch_size: PositiveInt = 32
    """The views in each update."""
    learning_rate: PositiveFloat = 1e-3
    """The highest rate of the schedule."""
    encoder_learning_rate: PositiveFloat = 1e-4
    """The rate of the encoder's layers that learn."""
    head_first: bool = False
    """Whether the network first trains on the frozen encoder, so that tuning the encoder can be
    short."""
    epochs: PositiveInt = 10
    """The passes over the corpus."""
    min_updates: NonNegativeInt = 300
    """A small corpus gets more epochs, to reach this many updates."""
    patience: PositiveInt = 4
    """With `paper`, the rate halves after this many epochs with no gain on dev."""
    min_learning_rate: PositiveFloat = 1e-5
    """With `paper`, training stops below this rate."""
    clip: PositiveFloat = 5.0
    """The gradient's largest norm."""
    other_ratio: PositiveFloat = 1.0
    """The second corpus's views in a batch, for each of your own."""
    balance: bool = False
    """Whether to find more spans at some cost in precision, which helps where labels are
    incomplete. It is tuned on dev, so dev F is then a little too high."""
    precision: Precision = "auto"
    """`float32` or `bfloat16`. `auto` takes bfloat16 where the processor has it."""

    @model_validator(mode="before")
    @classmethod
    def _recipe_defaults(cls, given: Any) -> Any:
        is_paper = isinstance(given, dict) and given.get("recipe") == "paper"
        return _PAPER | given if is_paper else given


class Variant(Settings):
    views: ViewSettings = ViewSettings()
    encoder: EncoderSettings = EncoderSettings()
    """Any keys of `encoder`, for this variant alone."""
    train: TrainSettings = TrainSettings()
    """Any keys of `train`, for this variant alone."""
    vote: VoteSettings = VoteSettings()
    """Any keys of `vote`, for this variant alone."""
    fine_tune: FineTuneSettings | None = None
    """With this key, even as `{}`, the variant is a fine-tuned tagger and not the papers' network.
    It needs `encoder.tune_layers`."""

    @model_validator(mode="after")
    def _fits_its_tagger(self) -> Self:
        if self.fine_tune and self.views.model_dump(exclude={"glossary"}, exclude_defaults=True):
            raise ValueError(tr("with `fine_tune`, `views` takes no key but `glossary`"))
        if self.fine_tune and not self.encoder.tune_layers:
            raise ValueError(
                tr("`fine_tune` needs `encoder.tune_layers`, such as `tune_layers: most`")
            )
        return self
