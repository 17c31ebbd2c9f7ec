from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo

app = Typer(
    help="Send the documents with suspect labels to your labelling tool, and merge them back.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_FORMATS = "tagloom (the default for .jsonl), label-studio (.json), brat (no ending) or doccano."


class Split(StrEnum):
    train = "train"
    dev = "dev"
    test = "test"


@app.command()
def export(
    target: Annotated[Path, Argument(metavar="OUT", help="A new file, or a new brat folder.")],
    top: Annotated[int, Option(min=1, metavar="N", help="How many documents.")] = 50,
    target_format: Annotated[str | None, Option("--to", metavar="FORMAT", help=_FORMATS)] = None,
    split: Annotated[
        Split, Option(help="Which of the corpus's files, where it has several.")
    ] = Split.train,
) -> None:
    """Write the documents at the top of the review list, whole. Run it in the project's folder."""
    from tagloom.corpus.settings import CorpusSettings
    from tagloom.layout import Layout
    from tagloom.review.export import export_suspects
    from tagloom.review.findings import load_findings

    findings = load_findings(Layout().review)
    corpus = CorpusSettings.load(Layout().part("corpus"))
    echo(export_suspects(findings, corpus, target, top=top, split=split, format=target_format))


@app.command()
def merge(
    corpus: Annotated[Path, Argument(help="The file or folder that was exported from.")],
    corrected: Annotated[Path, Argument(help="What your labelling tool gave back.")],
    target: Annotated[
        Path, Option("--output", "-o", metavar="OUT", help="A new file, or a new brat folder.")
    ],
    target_format: Annotated[
        str | None, Option("--to", metavar="FORMAT", help=f"conll (.conll), {_FORMATS}")
    ] = None,
) -> None:
    """Write a copy of the corpus with the corrected documents' spans, matched by id."""
    from tagloom.corpus.settings import CorpusSettings
    from tagloom.layout import Layout
    from tagloom.review.merge import merge_files

    settings = Layout().part("corpus")
    project = CorpusSettings.load(settings) if settings.is_file() else None
    echo(merge_files(corpus, corrected, target, target_format, project))
