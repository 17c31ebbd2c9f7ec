import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

SHOWN_OF_A_KIND = 10


def check(
    corpus: Annotated[
        Path, Argument(metavar="CORPUS", help="A file, or a folder, which may hold train/dev/test.")
    ],
    dev: Annotated[Path | None, Option(help="The dev split, if it is a file of its own.")] = None,
    test: Annotated[Path | None, Option(help="The test split, likewise.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every finding.")] = False,
    show_all: Annotated[bool, Option("--all", help="List every finding of each kind.")] = False,
    source_format: Annotated[
        str | None, Option("--from", metavar="FORMAT", help="By default the content decides.")
    ] = None,
    encoding: Annotated[str, Option(help="Of the files, such as cp932.")] = "utf-8",
    language: Annotated[str, Option(help="A code such as en or ja.")] = "auto",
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
        str, Option(help="What the offsets count: auto, code-points or utf-16.")
    ] = "auto",
) -> None:
    """Look a corpus over before training: sizes, labels, slips, duplicates and lost spans."""
    from dataclasses import asdict

    from tagloom.corpus.check import check_corpus
    from tagloom.corpus.formats.options import ReadOptions
    from tagloom.corpus.language import checked_language
    from tagloom.corpus.settings import CorpusSettings

    options = ReadOptions(
        format=source_format,
        encoding=encoding,
        language=checked_language(language),
        tag_column=tag_column or None,
        tag_names=tuple(filter(None, map(str.strip, (tag_names or "").split(",")))) or None,
        offsets=offsets,
        text_key=text_key or None,
    )
    paths = {"train": corpus, "dev": dev, "test": test}
    files = {split: str(path) for split, path in paths.items() if path}
    report = check_corpus(CorpusSettings.model_validate({"files": files, **asdict(options)}))
    if as_json:
        echo(json.dumps(report.record(), indent=2))
    else:
        echo("\n".join(report.lines(None if show_all else SHOWN_OF_A_KIND)))
