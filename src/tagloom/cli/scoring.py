"""The options that `score` and `compare` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

if TYPE_CHECKING:
    from tagloom.corpus.formats.options import ReadOptions

Gold = Annotated[Path, Argument(metavar="GOLD", help="The labelled file or folder.")]
MatchRule = Annotated[
    Literal["exact", "head", "overlap"],
    Option(help="The same characters, a shared word among the last five, or any shared word."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
GoldColumn = Annotated[
    str | None, Option(help="The gold tags' column, from 1 (-1 is the last), or their key.")
]
PredColumn = Annotated[str | None, Option(help="The same for the predicted tags.")]
Encoding = Annotated[str, Option(help="Of the files, such as cp932.")]
PredEncoding = Annotated[str | None, Option(help="Of the predictions, where it differs.")]
Language = Annotated[str, Option(help="A code such as en or ja, for cutting text into words.")]


def read_options(encoding: str, language: str, column: str | None) -> "ReadOptions":
    from tagloom.corpus.formats.options import ReadOptions
    from tagloom.corpus.language import checked_language

    return ReadOptions(encoding=encoding, language=checked_language(language), tag_column=column)
