from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from tagloom.cli import reading


def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A corpus file, or a brat folder.")],
    target: Annotated[Path, Argument(metavar="OUT", help="The file or folder to write.")],
    source_format: reading.Format = None,
    target_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="tagloom (the default for .jsonl), conll (.conll), label-studio (.json), "
            "brat (no ending) or doccano.",
        ),
    ] = None,
    encoding: reading.Encoding = "utf-8",
    language: reading.Language = "auto",
    tag_column: reading.TagColumn = None,
    tag_names: reading.TagNames = None,
    text_key: reading.TextKey = None,
    offsets: reading.Offsets = "auto",
) -> None:
    """Convert a corpus to another format, and list each span that was moved or left out."""
    from tagloom.corpus.formats.convert import convert_corpus

    options = reading.read_options(
        encoding, language, tag_column, tag_names, text_key, offsets, source_format
    )
    echo(convert_corpus(source, target, options, target_format).describe())
