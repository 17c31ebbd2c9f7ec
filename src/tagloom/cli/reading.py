"""The options of every command that reads a corpus."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from tagloom.corpus.formats.options import ReadOptions

Format = Annotated[
    str | None,
    Option(
        "--from",
        metavar="FORMAT",
        help="tagloom, conll, conllu, brat, doccano, label-studio, prodigy or huggingface. "
        "By default the content decides.",
    ),
]
Encoding = Annotated[str, Option(help="Of the files read, such as cp932.")]
Language = Annotated[
    str, Option(help="A code such as en or ja, for cutting text into words or joining them.")
]
TagColumn = Annotated[
    str | None, Option(help="The tags' column, from 1 (-1 is the last), or their key.")
]
TagNames = Annotated[
    str | None, Option(help="What numbered tags stand for, from 0: O,B-PER,I-PER.")
]
TextKey = Annotated[str | None, Option(help="The JSON key that holds the text or the tokens.")]
Offsets = Annotated[str, Option(help="What the offsets count: auto, code-points or utf-16.")]


def read_options(
    encoding: str,
    language: str,
    tag_column: str | None,
    tag_names: str | None = None,
    text_key: str | None = None,
    offsets: str = "auto",
    source_format: str | None = None,
) -> "ReadOptions":
    from tagloom.corpus.formats.options import ReadOptions
    from tagloom.corpus.language import checked_language

    return ReadOptions(
        format=source_format,
        encoding=encoding,
        language=checked_language(language),
        tag_column=tag_column or None,
        tag_names=tuple(filter(None, map(str.strip, (tag_names or "").split(",")))) or None,
        offsets=offsets,
        text_key=text_key or None,
    )
