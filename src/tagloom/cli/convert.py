from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, echo

from tagloom.cli import reading


@reading.with_layout
def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A corpus file, or a folder.")],
    target: Annotated[Path, Argument(metavar="OUT", help="The file or folder to write.")],
    target_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="tagloom, conll, label-studio, brat or doccano. By default, the ending of OUT "
            "decides.",
        ),
    ] = None,
    encoding: reading.Encoding = "utf-8",
    language: reading.Language = "auto",
    *,
    layout: dict[str, Any],
) -> None:
    """Convert a corpus to another format, and list each span that was moved or left out."""
    from tagloom.formats.convert import convert_corpus

    options = reading.read_options(encoding, language, layout)
    echo(convert_corpus(source, target, options, target_format).describe())
