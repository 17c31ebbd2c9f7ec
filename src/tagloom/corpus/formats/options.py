"""What a reader is told, and what it gives back."""

from dataclasses import dataclass

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.model import Document
from tagloom.errors import TagloomError

WRITTEN_FORMATS = ("tagloom", "conll", "brat", "doccano", "label-studio")
READ_FORMATS = (*WRITTEN_FORMATS, "conllu", "prodigy", "huggingface")
OFFSET_UNITS = ("auto", "code-points", "utf-16")


def known_format(name: str, choices: tuple[str, ...]) -> str:
    """The format's name as Tagloom spells it: `Label_Studio` is `label-studio`."""
    for choice in choices:
        if choice.replace("-", "") == "".join(filter(str.isalnum, name.lower())):
            return choice
    raise TagloomError(f"The format must be one of {', '.join(choices)}, not {name!r}.")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """The defaults let the content decide. docs/formats.md describes each option."""

    format: str | None = None
    encoding: str = "utf-8"
    language: str = "auto"
    tag_column: int | str | None = None  # from 1, or from -1 at the right; or a key's name
    tag_names: tuple[str, ...] | None = None  # of whole-number tags, in order from 0
    offsets: str = "auto"
    text_key: str | None = None

    def __post_init__(self) -> None:
        if self.format is not None:
            object.__setattr__(self, "format", known_format(self.format, READ_FORMATS))
        if isinstance(self.tag_column, str) and self.tag_column.removeprefix("-").isdecimal():
            object.__setattr__(self, "tag_column", int(self.tag_column))
        if self.tag_column == 0:
            raise TagloomError("--tag-column counts from 1, or from -1 for the last column.")
        if self.offsets not in OFFSET_UNITS:
            raise TagloomError(
                f"--offsets must be one of {', '.join(OFFSET_UNITS)}, not {self.offsets!r}."
            )
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise TagloomError(
                f"{self.encoding!r} is not a text encoding. Try utf-8, cp932, cp1252 or utf-16."
            ) from None


@dataclass(frozen=True, slots=True)
class Corpus:
    documents: list[Document]
    account: list[SpanEvent]
    format: str
