"""`tagloom run` and `tagloom clean`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, confirm, echo

from tagloom.core.translation import tr

Folder = Annotated[Path, Argument(metavar="[DIR]", help="The project.")]


def run(
    folder: Folder = Path(),
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Show all that DVC and the stages print.")
    ] = False,
    quick: Annotated[
        bool, Option("--quick", help="One brief neural model, in quick/, for a first look.")
    ] = False,
) -> None:
    """Train, score and save the project's models. Only what has changed runs again."""
    from tagloom.project.launch import run_pipeline
    from tagloom.project.outcome import describe_outcome
    from tagloom.project.project import find_project, held
    from tagloom.project.quick import quick_project
    from tagloom.project.update import update

    project = find_project(folder)
    with held(project):
        if quick:
            for notice in update(project):
                echo(notice)
            project = quick_project(project)
        run_pipeline(project, verbose)
        echo("\n".join(describe_outcome(project)))


def clean(
    folder: Folder = Path(),
    everything: Annotated[
        bool,
        Option("--all", help="Also the vectors and other steps that the next run would reuse."),
    ] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Remove them without asking.")] = False,
) -> None:
    """Say what disk can be freed, and free it. Data, models and reports always stay."""
    from tagloom.project.clean import find_waste
    from tagloom.project.project import find_project, held

    project = find_project(folder)
    with held(project):
        waste = find_waste(project, everything)
        echo("\n".join(waste.lines()))
        if waste.files and (yes or (sys.stdin.isatty() and confirm(tr("Remove them?")))):
            waste.remove()
            echo(tr("Removed."))
        elif waste.files:
            echo(tr("Nothing was removed. Add --yes to remove them."))
