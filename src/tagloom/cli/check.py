import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, echo

from tagloom.cli import reading

SHOWN_OF_A_KIND = 10


@reading.with_layout
def check(
    corpus: Annotated[
        list[Path],
        Argument(metavar="CORPUS", help="One or more labelled files, or a folder."),
    ],
    dev: Annotated[list[Path] | None, Option(help="Your dev file, if you have one.")] = None,
    test: Annotated[list[Path] | None, Option(help="Your test file, if you have one.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every finding.")] = False,
    show_all: Annotated[
        bool, Option("--all", help="List every finding, and not only ten of each kind.")
    ] = False,
    encoding: reading.Encoding = "utf-8",
    language: reading.Language = "auto",
    *,
    layout: dict[str, Any],
) -> None:
    """Look for slips in a labelled file, before you train on it."""
    from tagloom.corpus.check import check_corpus
    from tagloom.corpus.settings import CorpusSettings

    options = reading.read_options(encoding, language, layout)  # its errors name the flags
    settings = CorpusSettings(encoding=encoding, language=options.language, **layout)
    paths = {"train": corpus, "dev": dev, "test": test}
    report = check_corpus({split: given for split, given in paths.items() if given}, settings)
    if as_json:
        echo(json.dumps(report.record(), indent=2))
    else:
        echo("\n".join(report.lines(None if show_all else SHOWN_OF_A_KIND)))
