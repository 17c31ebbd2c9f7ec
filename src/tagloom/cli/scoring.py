"""The options that `score` and `compare` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from tagloom.cli import reading

if TYPE_CHECKING:
    from tagloom.formats.options import ReadOptions

Gold = Annotated[Path, Argument(metavar="GOLD", help="The labelled file or folder.")]
MatchRule = Annotated[
    Literal["exact", "head", "overlap"],
    Option(help="The same characters, a shared word among the last five, or any shared word."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
GoldColumn = Annotated[
    str | None,
    Option(help="The gold tags' column, from 1 (-1 is the last), or their key; A,B for two."),
]
PredColumn = Annotated[str | None, Option(help="The same for the predicted tags.")]
PredEncoding = Annotated[str | None, Option(help="Of the predictions, where it differs.")]
Strict = Annotated[
    bool, Option("--strict", help="Strict BIO, in both files: a stray I- tag opens no span.")
]


def read_options(encoding: str, language: str, column: str | None, strict: bool) -> "ReadOptions":
    """Gold and predicted tags often share a file, so no other column is taken as a layer."""
    layout = {"tag_column": column or None, "one_tag_column": True, "strict_tags": strict}
    return reading.read_options(encoding, language, layout)
