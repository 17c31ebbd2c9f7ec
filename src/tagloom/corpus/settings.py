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
    test: float = Field(default=0.15, gt=0, lt=1)
    folds: Annotated[int, Field(ge=0, le=20)] | Literal["auto"] = 0  # in the place of both shares
    refit: bool = False  # where dev is held out: the saved taggers then learn from it too
    by: Name | None = None
    dev_values: list[str] = Field(default=[])
    test_values: list[str] = Field(default=[])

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
    encoding: str | None = None  # None is the corpus's
    text_key: Name | None = None
    sheet: Name | None = None


class CorpusSettings(Settings):
    files: dict[Literal[Split, "glossary", "archive", "added"], Name] = Field(default={})
    format: Name | None = None
    encoding: str = "utf-8"
    language: str = "auto"
    tag_column: int | Name | None = None
    tag_names: tuple[Name, ...] | None = None
    offsets: str = "auto"
    ends: str = "auto"
    text_key: Name | None = None
    spans_key: Name | None = None
    span_fields: Name | None = None
    sheet: Name | None = None
    label_level: PositiveInt | None = None
    reviewed: bool = False
    label_map: dict[Name, Name] = Field(default={})
    labels: list[Name] = Field(default=[])  # after mapping; empty means all
    layers: int = Field(default=4, ge=1, le=8)  # at most; 1 trains on the outermost spans alone
    archive: ArchiveSettings = ArchiveSettings()
    split: SplitSettings = SplitSettings()
    max_sentences: dict[Split, PositiveInt | None] = Field(default={})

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
