"""`tagloom init`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tagloom.cli.reading import with_layout
from tagloom.core.errors import TagloomError
from tagloom.core.shell import quoted
from tagloom.core.translation import tr


@with_layout
def init(
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="The project's folder.")
    ] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Your labelled text, as a file or a folder. Repeat the option for several.",
        ),
    ] = None,
    dev: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Labelled text that is kept for choosing the best model. You need none.",
        ),
    ] = None,
    test: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Labelled text that is kept for the final score. You need none."
        ),
    ] = None,
    other: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A second corpus, whose labels may differ from yours."),
    ] = None,
    glossary: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A table of your terms, each with a label and perhaps a preferred form.",
        ),
    ] = None,
    archive: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Your unlabelled text, such as an Excel workbook of reports."
        ),
    ] = None,
    archive_column: Annotated[
        str | None, typer.Option(help="The archive's column or key that holds the text.")
    ] = None,
    archive_encoding: Annotated[
        str | None, typer.Option(help="The archive's text encoding, if it is not the corpus's.")
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(
            help="The text's language, such as en or ja. With no files, ja chooses the Japanese "
            "sample."
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(help="The files' text encoding, such as cp932, if it is not UTF-8."),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            help="The pretrained model to start from, as a Hugging Face name or a folder."
        ),
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Bring a project up to this release.")
    ] = False,
    *,
    layout: dict[str, Any],
) -> None:
    """Make a project for your files, or for the sample if you give none."""
    from tagloom.project.create import create_project
    from tagloom.project.request import Request
    from tagloom.project.update import update_project

    files = (train or None, dev or None, test or None, other or None)
    request = Request(
        *files,
        language,
        encoding,
        encoder,
        layout,
        glossary,
        archive,
        archive_column,
        archive_encoding,
    )
    if update:
        if request != Request():
            raise TagloomError(
                tr("--update keeps your settings. To change them, edit params.yaml.")
            )
        typer.echo("\n".join(update_project(folder or Path())))
        return
    if folder is None:
        raise TagloomError(tr("Name the project's folder: tagloom init DIR --train FILE"))
    for line in create_project(folder, request):
        typer.echo(line)
    if archive and not train:
        typer.echo(tr("To get a column for each of your labels, give `next` --label A,B."))
    typer.echo(
        tr("Made a project in {folder}. Its settings are in params.yaml. Next:", folder=folder)
    )
    command = "next batch-1.xlsx" if archive and not train else "run"
    # On two lines, since the PowerShell that comes with Windows does not know &&.
    typer.echo("\n".join([f"  cd {quoted(str(folder))}", f"  tagloom {command}"]))
