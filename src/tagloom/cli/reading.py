"""The options of every command that reads a corpus."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from tagloom.cli.shared_options import Command, with_options

if TYPE_CHECKING:
    from tagloom.formats.options import ReadOptions

Encoding = Annotated[str, Option(help="Of the files read, such as cp932.")]
Language = Annotated[
    str, Option(help="A code such as en or ja, for cutting text into words or joining them.")
]
SHEET_HELP = "A workbook's sheet; by default, the first with a table."


def _text(help: str, *flags: str, metavar: str | None = None) -> object:
    return Annotated[str | None, Option(*flags, help=help, metavar=metavar)]


def _names(help: str) -> object:
    return Annotated[list[str] | None, Option(metavar="NAME", help=f"{help} Several: A,B.")]


# By their keys in params.yaml. Each settles what a file's content leaves open.
_LAYOUT = {
    "format": _text(
        "tagloom, conll, conllu, brat, doccano, label-studio, prodigy, huggingface, json, table, "
        "inline, markup, webanno, pubtator, spacy, lines or files. By default the content decides.",
        "--from",
        metavar="FORMAT",
    ),
    "tag_column": _names("The tags' column, from 1 (-1 is the last), or their key or layer."),
    "tag_names": _text("What numbered tags stand for, from 0: O,B-PER,I-PER."),
    "text_key": _text("The key or column of the text or the tokens.", "--text-key", "--column"),
    "spans_key": _names("The key or column that holds the spans."),
    "span_fields": _text("A span's keys or columns: START,END,LABEL or PHRASE,LABEL."),
    "offsets": _text("What the offsets count: code-points, utf-16, graphemes, bytes or tokens."),
    "ends": _text("Whether a span's end is excluded or included."),
    "sheet": _text(SHEET_HELP),
    "label_level": Annotated[
        int | None, Option(min=1, help="Cut labels to this level: 1 makes Part/Pump into Part.")
    ],
    "reviewed": Annotated[
        bool | None,
        Option("--reviewed", help="A person has checked the model's guesses in the file."),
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
