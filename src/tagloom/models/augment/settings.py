"""How a variant makes its views and joins their predictions."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, model_validator

from tagloom.core.settings import Settings
from tagloom.core.translation import tr
from tagloom.models.augment.plan import CycleLength

ViewLength = Annotated[int, Field(ge=2, le=4096)]


class _Length(Settings):
    def positions(self, words: int) -> int:
        return CycleLength.of(self).positions(words)


class SteppedLength(_Length):
    """f = size * ceil(J / step), the form that the paper ran."""

    form: Literal["stepped"] = "stepped"
    size: ViewLength = 64
    step: int = Field(default=48, ge=1)

    @model_validator(mode="after")
    def _longer_than_any_sentence(self) -> Self:
        if self.size <= self.step:
            raise ValueError(tr("f must exceed the sentence's length, so make size above step"))
        return self


class LinearLength(_Length):
    """f = a * J + b, rounded up."""

    form: Literal["linear"] = "linear"
    a: float = Field(default=2, ge=1, le=64)
    b: float = Field(default=1, le=4096)

    @model_validator(mode="after")
    def _longer_than_any_sentence(self) -> Self:
        if self.a + self.b <= 1:
            raise ValueError(tr("f must exceed the sentence's length, so make a + b above 1"))
        return self


class ConstantLength(_Length):
    """f = size."""

    form: Literal["constant"] = "constant"
    size: ViewLength = 128


class ViewSettings(Settings):
    method: Literal["plain", "cycle", "randpad", "context", "mention"] = "plain"
    """How a sentence is shown: `plain`, `cycle`, `randpad`, `context` or `mention`."""
    n_aug: int = Field(default=1, ge=1, le=100)
    """The number of views of each sentence."""
    f: SteppedLength | LinearLength | ConstantLength = Field(
        default=SteppedLength(), discriminator="form"
    )
    """The length of a `cycle` view. The default, `{form: stepped, size: 64, step: 48}`, is 64 for a
    sentence of up to 48 words, 128 for up to 96, and so on. `{form: linear, a: 2, b: 1}` is twice
    the words plus 1, and `{form: constant, size: 128}` is always 128."""
    n_pad: int = Field(default=1, ge=1, le=100)
    """How many pads `randpad` puts at each end."""
    pads: Literal["words", "vectors"] = "words"
    """Whether the pads are `words` that are never in a span, or random `vectors`."""
    window: ViewLength = 180
    """How many words a `context` view reads at once."""
    vectors: Literal["encode", "reuse"] = "encode"
    """`encode` runs the encoder on each view, as the paper does. `reuse` copies the plain
    sentence's vectors, which is quicker but is another method."""
    other: Literal["none", "joint", "summed", "heads"] = "none"
    """How the second corpus is learned from: `none`, `joint`, `summed` or `heads`."""
    glossary: bool = False
    """Whether the tagger is told which words are terms of the glossary."""
    seed: NonNegativeInt = 0
    """Sets the random pads and swaps."""

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.vectors == "reuse" and self.method not in ("cycle", "randpad"):
            raise ValueError(tr("`vectors: reuse` is for cycle and randpad; use `encode`"))
        if self.vectors == "reuse" and self.pads == "vectors":
            raise ValueError(
                tr("random-vector pads pass through the encoder; use `vectors: encode`")
            )
        if self.method == "plain" and self.n_aug > 1:
            raise ValueError(tr("a plain sentence has one view; name a `method` or remove `n_aug`"))
        if self.method == "mention" and self.n_aug == 1:
            raise ValueError(tr("the first view is the sentence itself; set `n_aug` to 2 or more"))
        return self


class VoteSettings(Settings):
    rule: Literal["hard", "soft"] = "hard"
    """`hard` gives each view one vote on each word. `soft` averages the views' probabilities."""
    across_seeds: bool = False
    """With `true`, all seeds vote together as one model."""
