"""Where a corpus is, how it is read, which labels count, and how it is split."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, StringConstraints, field_validator, model_validator

from tagloom.core.errors import TagloomError, as_key, options_named
from tagloom.core.settings import Settings
from tagloom.core.translation import tr
from tagloom.formats.options import ReadOptions
from tagloom.text.language import checked_language

Split = Literal["train", "dev", "test"]
Name = Annotated[str, StringConstraints(min_length=1)]


def language_code(language: str) -> str:
    """`checked_language` for validators, which report a ValueError."""
    try:
        return checked_language(language)
    except TagloomError as error:
        raise ValueError(str(error)) from None


class SplitSettings(Settings):
    """How a dev or test split that is not given is taken from train."""

    dev: float = Field(default=0.15, gt=0, lt=1)
    """The share of the text that is kept for choosing the best system. It turns folds off."""
    test: float = Field(default=0.15, gt=0, lt=1)
    """The share that is kept for the final score. It turns folds off too."""
    folds: Annotated[int, Field(ge=0, le=20)] | Literal["auto"] = 0
    """How many folds to make, from 2 to 20, so that a document can both train and test. `auto`
    goes by the corpus's size, and 0 keeps dev and test apart instead."""
    refit: bool = False
    """With `true`, the saved model also learns from dev, once dev has been used to choose it."""
    by: Name | None = None
    """A column whose documents stay on one side of every split, such as `plant`."""
    dev_values: list[str] = Field(default=[])
    """The values of that column that make up dev."""
    test_values: list[str] = Field(default=[])
    """The values of that column that make up test, such as `[2023]`."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.folds == 1:
            raise ValueError(tr("use 2 or more folds, or 0 to hold dev and test out"))
        if self.dev + self.test >= 1:
            raise ValueError(tr("dev and test leave nothing to train on; keep their sum under 1"))
        if (self.dev_values or self.test_values) and self.by is None:
            raise ValueError(
                tr("dev_values and test_values need `by`, the metadata key they are of")
            )
        if both := set(self.dev_values) & set(self.test_values):
            raise ValueError(
                tr("{value!r} is in both dev_values and test_values; choose one", value=min(both))
            )
        return self


class ArchiveSettings(Settings):
    """How to read the archive, as the options of `tag` say."""

    format: Name | None = None
    """The archive's format, as for `tag --from`."""
    encoding: str | None = None
    """The archive's encoding, if it is not the corpus's."""
    text_key: Name | None = None
    """The archive's column or key that holds the text."""
    sheet: Name | None = None
    """The archive's sheet, if it is not the first with a table."""


class CorpusSettings(Settings):
    files: dict[Literal[Split, "glossary", "archive", "added"], Name] = Field(default={})
    """A path for each of `train`, `dev`, `test`, `archive` and `glossary` that you have. `tagloom
    add` fills in `added`."""
    format: Name | None = None
    """The same as the option `--from`."""
    encoding: str = "utf-8"
    """The files' text encoding, such as `cp932` for Shift_JIS."""
    language: str = "auto"
    """A code such as `en` or `ja`. `auto` knows Japanese, Chinese, English, Spanish, Dutch, German,
    French, Italian and Portuguese, so name any other."""
    tag_column: int | Name | None = None
    """The same as the option `--tag-column`."""
    tag_names: tuple[Name, ...] | None = None
    """The same as the option `--tag-names`."""
    offsets: str = "auto"
    """The same as the option `--offsets`."""
    ends: str = "auto"
    """The same as the option `--ends`."""
    text_key: Name | None = None
    """The same as the option `--text-key`."""
    spans_key: Name | None = None
    """The same as the option `--spans-key`."""
    span_fields: Name | None = None
    """The same as the option `--span-fields`."""
    sheet: Name | None = None
    """The same as the option `--sheet`."""
    label_level: PositiveInt | None = None
    """The same as the option `--label-level`."""
    reviewed: bool = False
    """The same as the option `--reviewed`."""
    label_map: dict[Name, Name] = Field(default={})
    """New names for labels, as in `{Part: Equipment}`. `tagloom relabel` edits this for you."""
    labels: list[Name] = Field(default=[])
    """The only labels to learn and score, by their new names. An empty list means all."""
    layers: int = Field(default=4, ge=1, le=8)
    """How many levels of spans inside spans are learned, from 1 to 8."""
    archive: ArchiveSettings = ArchiveSettings()
    split: SplitSettings = SplitSettings()
    max_sentences: dict[Split, PositiveInt | None] = Field(default={})
    """Keeps only the first sentences of a split, as in `{train: 500}`."""

    @field_validator("files")
    @classmethod
    def _has_train(cls, files: dict[str, str]) -> dict[str, str]:
        if files and not files.keys() & {"train", "archive", "added"}:
            raise ValueError(tr("add `train`: the other files are of no use without it"))
        return files

    @field_validator("tag_column", "spans_key", "span_fields", mode="before")
    @classmethod
    def _may_be_a_list(cls, names: object) -> object:
        return ",".join(map(str, names)) if isinstance(names, list) else names

    @field_validator("language")
    @classmethod
    def _known_language(cls, language: str) -> str:
        return language_code(language)

    @model_validator(mode="after")
    def _readable(self) -> Self:
        try:
            with options_named(as_key):
                self.read_options()
                self.archive_options(self.language)
        except TagloomError as error:
            raise ValueError(str(error)) from None
        return self

    def read_options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(include=set(ReadOptions.__dataclass_fields__)))

    def archive_options(self, language: str) -> ReadOptions:
        keys: dict[str, Any] = self.archive.model_dump() | {
            "encoding": self.archive.encoding or self.encoding
        }
        return ReadOptions(**keys, language=language, text_only=True, any_ids=True)
