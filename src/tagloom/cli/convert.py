from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo


def convert(
    source: Annotated[Path, Argument(metavar="IN", help="A corpus file, or a brat folder.")],
    target: Annotated[Path, Argument(metavar="OUT", help="The file or folder to write.")],
    source_format: Annotated[
        str | None,
        Option(
            "--from",
            metavar="FORMAT",
            help="tagloom, conll, conllu, brat, doccano, label-studio, prodigy or huggingface. "
            "By default the content decides.",
        ),
    ] = None,
    target_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="tagloom (the default for .jsonl), conll (.conll), label-studio (.json), "
            "brat (no ending) or doccano.",
        ),
    ] = None,
    encoding: Annotated[
        str, Option(help="Of the input, such as cp932. The output is UTF-8.")
    ] = "utf-8",
    language: Annotated[
        str, Option(help="A code such as en or ja, for cutting text into words or joining them.")
    ] = "auto",
    tag_column: Annotated[
        str | None, Option(help="The tags' column, from 1 (-1 is the last), or their key.")
    ] = None,
    tag_names: Annotated[
        str | None, Option(help="What numbered tags stand for, from 0: O,B-PER,I-PER.")
    ] = None,
    text_key: Annotated[
        str | None, Option(help="The JSON key that holds the text or the tokens.")
    ] = None,
    offsets: Annotated[
        str, Option(help="What the input's offsets count: auto, code-points or utf-16.")
    ] = "auto",
) -> None:
    """Convert a corpus to another format, and list each span that was moved or left out."""
    from tagloom.corpus.formats.convert import convert_corpus
    from tagloom.corpus.formats.options import ReadOptions
    from tagloom.corpus.language import checked_language

    options = ReadOptions(
        format=source_format,
        encoding=encoding,
        language=checked_language(language),
        tag_column=tag_column,
        tag_names=tuple(name.strip() for name in tag_names.split(",")) if tag_names else None,
        offsets=offsets,
        text_key=text_key,
    )
    echo(convert_corpus(source, target, options, target_format).describe())
