"""The options that `score` and `compare` share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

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
PredEncoding = Annotated[str | None, Option(help="Of the predictions, where it differs.")]
