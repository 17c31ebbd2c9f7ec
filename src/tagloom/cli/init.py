"""`tagloom init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from tagloom.errors import TagloomError

_AS_IN_CONVERT = "As in `tagloom convert`, for your own corpus."


def init(
    folder: Annotated[
        Path | None, typer.Argument(metavar="DIR", help="The project's folder.")
    ] = None,
    train: Annotated[
        Path | None,
        typer.Option(
            help="Your corpus: a file, a brat folder, or a folder of train, dev and test."
        ),
    ] = None,
    dev: Annotated[Path | None, typer.Option(help="Taken from --train if not given.")] = None,
    test: Annotated[Path | None, typer.Option(help="Taken from --train if not given.")] = None,
    other: Annotated[
        Path | None, typer.Option(help="A second corpus with other labels, given as --train is.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="A code such as en, es or ja; detected if not given.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The files' text encoding, if not UTF-8.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A Hugging Face name or a local folder.")
    ] = None,
    corpus_format: Annotated[str | None, typer.Option("--from", help=_AS_IN_CONVERT)] = None,
    tag_column: Annotated[str | None, typer.Option(help=_AS_IN_CONVERT)] = None,
    tag_names: Annotated[str | None, typer.Option(help=_AS_IN_CONVERT)] = None,
    text_key: Annotated[str | None, typer.Option(help=_AS_IN_CONVERT)] = None,
    offsets: Annotated[str | None, typer.Option(help=_AS_IN_CONVERT)] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Refresh a project's code after an upgrade.")
    ] = False,
) -> None:
    """Make a project for your corpus, or for the sample if you give no files."""
    from tagloom.workspace.create import create_project
    from tagloom.workspace.request import Request

    layout = {
        "format": corpus_format,
        "tag_column": tag_column,
        "tag_names": [name.strip() for name in tag_names.split(",")] if tag_names else None,
        "text_key": text_key,
        "offsets": offsets,
    }
    given = {key: value for key, value in layout.items() if value is not None}
    request = Request(train, dev, test, other, language, encoding, encoder, given)
    if update:
        if request != Request():
            raise TagloomError("--update keeps your settings. To change them, edit params.yaml.")
        _update(folder or Path())
        return
    if folder is None:
        raise TagloomError("Name the project's folder: tagloom init DIR --train FILE")
    for line in create_project(folder, request):
        typer.echo(line)
    typer.echo(f"Made a project in {folder}. Its settings are in params.yaml. Next:")
    typer.echo(f"  cd {shlex.quote(str(folder))} && tagloom run")


def _update(root: Path) -> None:
    from tagloom.workspace.code import update_project

    changes = update_project(root)
    for name in changes.kept:
        typer.echo(f"Kept your edit of {name}: this version does not change that file.")
    for name, copy in changes.set_aside.items():
        typer.echo(f"You had edited {name}; your version is now {copy}.")
    if changes.written or changes.removed:
        typer.echo(
            f"Refreshed {len(changes.written)} files and removed {len(changes.removed)}. "
            "Your settings and data are unchanged. Next: tagloom run"
        )
    else:
        typer.echo("The project's code is up to date.")
