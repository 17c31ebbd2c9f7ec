"""What every stage shares: its settings, the scratch folder and the way it is run."""

import gc
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import typer

from stages import STARTED
from tagloom.cli.guard import plain_errors
from tagloom.files import read_json, write_json
from tagloom.machine import tune_torch
from tagloom.settings import Settings

tune_torch()  # every stage imports this module first
# A corpus is millions of objects with no cycles, which the default would sweep again and again.
gc.set_threshold(200_000)

# Outside DVC's view: checkpoints, timings and vectors found again by content.
SCRATCH = Path(".tagloom")
VECTOR_CACHE = Path(os.environ.get("TAGLOOM_VECTOR_CACHE", SCRATCH / "vectors"))
CHECKPOINTS = SCRATCH / "checkpoints"
TIMINGS = SCRATCH / "timings"

Kind = TypeVar("Kind", bound=Settings)


def settings(kind: type[Kind], name: str) -> Kind:
    """One of the files that the `settings` stage made from params.yaml."""
    return kind.model_validate(read_json(Path("out/settings") / f"{name}.json"))


def run(stage: Callable[..., None]) -> None:
    """Run a stage's function as a command, and note how long it took for the report."""
    name = "-".join([Path(sys.argv[0]).stem, *sys.argv[1:]])
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(stage)
    with plain_errors():
        status = app(standalone_mode=False)
    if status:
        sys.exit(status)
    write_json(TIMINGS / f"{name}.json", {"stage": name, "seconds": time.monotonic() - STARTED})
