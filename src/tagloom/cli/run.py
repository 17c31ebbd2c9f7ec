"""`tagloom run`."""

from pathlib import Path
from typing import Annotated

import typer


def run(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The project.")] = Path(),
) -> None:
    """Train, score and save the project's models. Only what has changed runs again."""
    from tagloom.errors import TagloomError
    from tagloom.workspace.launch import find_project, run_pipeline
    from tagloom.workspace.outcome import describe_outcome
    from tagloom.workspace.speed import measure_speeds

    root = find_project(folder)
    run_pipeline(root, typer.echo)
    try:
        speeds = measure_speeds(root)
    except TagloomError as error:
        typer.echo(f"Could not measure tagging speed: {error}", err=True)
        speeds = {}
    typer.echo(describe_outcome(root, speeds, Path.cwd()))
