"""What a reader is told."""

from dataclasses import dataclass

from tagloom.core.errors import InputError, Option, TagloomError
from tagloom.core.translation import tr

WRITTEN_FORMATS = ("tagloom", "conll", "brat", "doccano", "label-studio")
READ_FORMATS = (
    *WRITTEN_FORMATS,
    *("conllu", "prodigy", "huggingface", "json", "table", "inline", "markup"),
    *("webanno", "pubtator", "spacy", "lines", "files"),
)
TABLE_NAMES = ("csv", "tsv", "xlsx", "excel")
OFFSET_UNITS = ("auto", "code-points", "utf-16", "graphemes", "bytes", "tokens")
ENDS = ("auto", "excluded", "included")


def known_format(name: str, choices: tuple[str, ...]) -> str:
    """The format's name as Tagloom spells it: `Label_Studio` is `label-studio`."""
    for choice in choices:
        if choice.replace("-", "") == "".join(filter(str.isalnum, name.lower())):
            return choice
    raise TagloomError(
        tr(
            "The format must be one of {choices}, not {name!r}.",
            choices=", ".join(choices),
            name=name,
        )
    )


def listed(names: int | str | None) -> list[str]:
    """The names in an option that takes several, parted by commas."""
    return [] if names is None else [name.strip() for name in str(names).split(",") if name.strip()]


def is_number(choice: str) -> bool:
    return choice.removeprefix("-").isdecimal() and len(choice) < 10


def _refusal(cause: str, key: str, **values: object) -> InputError:
    return InputError(cause, {"option": Option(key), **values})


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """The defaults let the content decide. docs/commands.md describes each option."""

    format: str | None = None
    encoding: str = "utf-8"
    language: str = "auto"
    tag_column: int | str | None = None  # from 1, or from -1 at the right; or a name; or several
    tag_names: tuple[str, ...] | None = None  # of whole-number tags, in order from 0
    offsets: str = "auto"
    ends: str = "auto"
    text_key: str | None = None
    spans_key: str | None = None
    span_fields: str | None = None  # START,END,LABEL or PHRASE,LABEL
    sheet: str | None = None
    label_level: int | None = None
    reviewed: bool = False

    # What the caller wants of the file; these are no keys of params.yaml.
    text_only: bool = False  # its spans will not be used, so they raise no doubts
    any_ids: bool = False  # they may repeat, and so are not kept in memory
    one_tag_column: bool = False  # other tag columns are read only where they are named
    known_labels: tuple[str, ...] = ()  # a column with such a name lists that label's phrases
    strict_tags: bool = False  # a stray I- opens no span

    def __post_init__(self) -> None:
        if self.format is not None:
            name = known_format(self.format, (*READ_FORMATS, *TABLE_NAMES))
            object.__setattr__(self, "format", "table" if name in TABLE_NAMES else name)
        if isinstance(self.tag_column, str) and is_number(self.tag_column):
            object.__setattr__(self, "tag_column", int(self.tag_column))
        if "0" in listed(self.tag_column):
            raise _refusal(
                tr("{option} counts from 1, or from -1 for the last column."), "tag_column"
            )
        for key, choices in (("offsets", OFFSET_UNITS), ("ends", ENDS)):
            if (given := getattr(self, key)) not in choices:
                cause = tr("{option} must be one of {choices}, not {given!r}.")
                raise _refusal(cause, key, choices=", ".join(choices), given=given)
        if self.span_fields is not None and len(listed(self.span_fields)) not in (2, 3):
            raise _refusal(tr("{option} takes START,END,LABEL or PHRASE,LABEL."), "span_fields")
        if self.label_level is not None and self.label_level < 1:
            raise _refusal(tr("{option} counts from 1, the top level."), "label_level")
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise TagloomError(
                tr(
                    "{encoding!r} is not a text encoding. Try utf-8, cp932, cp1252 or utf-16.",
                    encoding=self.encoding,
                )
            ) from None
