"""`tagloom run` and `tagloom clean`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, confirm, echo

from tagloom.core.translation import tr

Folder = Annotated[
    Path, Argument(metavar="DIR", help="The project's folder, if you are not in it.")
]


def run(
    folder: Folder = Path(),
    verbose: Annotated[
        bool,
        Option("--verbose", "-v", help="Show every stage, and every system's score."),
    ] = False,
    quick: Annotated[
        bool, Option("--quick", help="Train one rough model in a few minutes, in the folder quick.")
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
        echo("\n".join(describe_outcome(project, verbose)))


def clean(
    folder: Folder = Path(),
    everything: Annotated[
        bool,
        Option(
            "--all",
            help="Also remove what the next run would have reused, so that it starts from nothing.",
        ),
    ] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask before removing.")] = False,
) -> None:
    """Free disk space. Your data, models and reports always stay."""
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
