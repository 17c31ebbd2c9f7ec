"""Runs one stage in the current folder: `python -m tagloom.stage NAME ARGUMENT...`."""

import gc
import inspect
import logging
import platform
import sys
import time
from importlib import import_module
from pathlib import Path

from tagloom.cli.guard import plain_errors
from tagloom.core.code import checked_code
from tagloom.core.errors import room_for
from tagloom.core.events import report_to_launcher
from tagloom.core.files import write_json
from tagloom.core.installed import release, template_folder
from tagloom.core.layout import Layout
from tagloom.core.machine import tune_libraries
from tagloom.core.privacy import private_project
from tagloom.core.switch import passed_over
from tagloom.project.edits import set_edits_aside


def run_stage(project: Layout, name: str, *arguments: str) -> None:
    """Run it, and record what made its outputs."""
    started = time.monotonic()  # before its imports, which can take longer than its work
    for notice in set_edits_aside(project):
        logging.getLogger("tagloom").warning(notice)
    code = checked_code(project, name)
    record = {}
    if not passed_over(project, name):
        stage = import_module(f"stages.{name}").main
        stage(project, *arguments)
        names = [*inspect.signature(stage).parameters][1:]
        versions = {"tagloom": release(), "python": platform.python_version(), **code["libraries"]}
        record = {
            "stage": name,
            "arguments": dict(zip(names, arguments, strict=True)),
            "versions": versions,
            "seconds": round(time.monotonic() - started, 2),
        }
    if name not in ("fingerprint", "report"):  # the first makes no result; the last lists these
        write_json(project.made / f"{'.'.join([name, *arguments])}.json", record)


def main() -> None:
    tune_libraries()
    # A corpus is millions of objects with no cycles, which the default would sweep again and again.
    gc.set_threshold(200_000)
    sys.path.insert(0, str(template_folder()))
    with plain_errors(report_to_launcher()), room_for(Path.cwd()), private_project(Layout()):
        run_stage(Layout(), *sys.argv[1:])


if __name__ == "__main__":
    main()
