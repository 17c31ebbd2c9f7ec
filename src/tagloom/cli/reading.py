"""The options of every command that reads a corpus."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from tagloom.cli.shared_options import Command, with_options

if TYPE_CHECKING:
    from tagloom.formats.options import ReadOptions

Encoding = Annotated[str, Option(help="The text encoding of the files, such as cp932.")]
Language = Annotated[str, Option(help="The text's language, such as en or ja.")]
SHEET_HELP = "The workbook's sheet, if it is not the first with a table."


def _text(help: str, *flags: str, metavar: str | None = None) -> object:
    return Annotated[str | None, Option(*flags, help=help, metavar=metavar)]


def _names(help: str) -> object:
    return Annotated[
        list[str] | None, Option(metavar="NAME", help=f"{help} For several, write A,B.")
    ]


# By their keys in params.yaml. Each settles what a file's content leaves open.
_LAYOUT = {
    "format": _text(
        "The file's format, if Tagloom cannot tell it: tagloom, conll, conllu, brat, doccano, "
        "label-studio, prodigy, huggingface, json, table, inline, markup, webanno, pubtator, "
        "spacy, lines or files.",
        "--from",
        metavar="FORMAT",
    ),
    "tag_column": _names(
        "The name or number of the column, key or layer that holds the tags. -1 is the last column."
    ),
    "tag_names": _text("What the tags 0, 1, 2 and so on stand for, as in O,B-PER,I-PER."),
    "text_key": _text("The column or key that holds the text.", "--text-key", "--column"),
    "spans_key": _names("The column or key that holds the spans."),
    "span_fields": _text(
        "The names of a span's own keys or columns, in the order START,END,LABEL or PHRASE,LABEL."
    ),
    "offsets": _text(
        "What the spans' positions count: code-points, utf-16, graphemes, bytes or tokens."
    ),
    "ends": _text("Whether the position of a span's end is excluded from it, or included."),
    "sheet": _text(SHEET_HELP),
    "label_level": Annotated[
        int | None,
        Option(min=1, help="Keep this many levels of each label. With 1, Part/Pump becomes Part."),
    ],
    "reviewed": Annotated[
        bool | None,
        Option(
            "--reviewed",
            help="Say that a person has checked the whole file, with any guesses in it.",
        ),
    ],
}


def _as_layout(values: dict[str, Any]) -> dict[str, Any]:
    layout = {k: ",".join(v) if isinstance(v, list) else v for k, v in values.items() if v}
    if "tag_names" in layout:
        layout["tag_names"] = [*filter(None, map(str.strip, layout["tag_names"].split(",")))]
    return {"layout": layout}


def with_layout(command: Command) -> Command:
    """Gives a command the options above. It gets those that were used as `layout`."""
    return with_options(command, _LAYOUT, _as_layout)


def read_options(encoding: str, language: str, layout: Mapping[str, Any]) -> "ReadOptions":
    from tagloom.formats.options import ReadOptions
    from tagloom.text.language import checked_language

    given: dict[str, Any] = {
        k: tuple(v) or None if isinstance(v, list) else v for k, v in layout.items()
    }
    return ReadOptions(encoding=encoding, language=checked_language(language), **given)
