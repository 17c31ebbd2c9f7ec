"""`tagloom next`, `tagloom add` and `tagloom history`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, echo

from tagloom.cli import reading
from tagloom.cli.run import Folder


def next_batch(
    target: Annotated[Path, Argument(metavar="OUT", help="A new file, or a new brat folder.")],
    count: Annotated[int, Option(min=1, max=10_000, metavar="N", help="How many documents.")] = 100,
    target_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="label-studio (the default for .json), csv, xlsx, brat (no ending), doccano or "
            "tagloom (.jsonl).",
        ),
    ] = None,
) -> None:
    """Pick the archive's documents that are most worth labelling, and write them with guesses."""
    from tagloom.loop.next import write_next
    from tagloom.workspace.params import load_params
    from tagloom.workspace.project import current_project

    project = current_project()
    echo(
        "\n".join(
            write_next(project, load_params(project.params).corpus, target, count, target_format)
        )
    )


@reading.with_layout
def add(
    work: Annotated[Path, Argument(metavar="FILE", help="What your labelling tool gave back.")],
    encoding: reading.Encoding = "utf-8",
    *,
    layout: dict[str, Any],
) -> None:
    """Take finished work into the project: new documents, corrections and new labels."""
    from tagloom.loop.add import add_work
    from tagloom.workspace.params import load_params
    from tagloom.workspace.project import current_project, held

    project = current_project()
    with held(project):
        corpus = load_params(project.params).corpus
        options = reading.read_options(encoding, corpus.language, layout)
        echo("\n".join(add_work(project, corpus, work, options)))


def history(
    folder: Folder = Path(),
    get: Annotated[
        int | None, Option(metavar="RUN", help="Copy that run's model to the folder after -o.")
    ] = None,
    target: Annotated[
        Path | None, Option("--output", "-o", metavar="FOLDER", help="A new folder.")
    ] = None,
    model: Annotated[str, Option(help="Which one: model, model-fast or model-crf.")] = "model",
) -> None:
    """List the project's runs, or get an earlier model back."""
    from tagloom.history.listing import get_model, history_lines
    from tagloom.workspace.project import find_project

    project = find_project(folder)
    lines = history_lines(project) if get is None else [get_model(project, get, model, target)]
    echo("\n".join(lines))
