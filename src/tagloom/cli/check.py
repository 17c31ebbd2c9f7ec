import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from tagloom.cli import reading

SHOWN_OF_A_KIND = 10


def check(
    corpus: Annotated[
        Path, Argument(metavar="CORPUS", help="A file, or a folder, which may hold train/dev/test.")
    ],
    dev: Annotated[Path | None, Option(help="The dev split, if it is a file of its own.")] = None,
    test: Annotated[Path | None, Option(help="The test split, likewise.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every finding.")] = False,
    show_all: Annotated[bool, Option("--all", help="List every finding of each kind.")] = False,
    source_format: reading.Format = None,
    encoding: reading.Encoding = "utf-8",
    language: reading.Language = "auto",
    tag_column: reading.TagColumn = None,
    tag_names: reading.TagNames = None,
    text_key: reading.TextKey = None,
    offsets: reading.Offsets = "auto",
) -> None:
    """Look a corpus over before training: sizes, labels, slips, duplicates and lost spans."""
    from dataclasses import asdict

    from tagloom.corpus.check import check_corpus
    from tagloom.corpus.settings import CorpusSettings

    options = reading.read_options(
        encoding, language, tag_column, tag_names, text_key, offsets, source_format
    )
    paths = {"train": corpus, "dev": dev, "test": test}
    files = {split: str(path) for split, path in paths.items() if path}
    report = check_corpus(CorpusSettings.model_validate({"files": files, **asdict(options)}))
    if as_json:
        echo(json.dumps(report.record(), indent=2))
    else:
        echo("\n".join(report.lines(None if show_all else SHOWN_OF_A_KIND)))
