"""Runs a project's pipeline."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from tagloom.errors import TagloomError
from tagloom.workspace.code import MARKER, is_out_of_date
from tagloom.workspace.data import DATA, edited_originals, make_editable, track
from tagloom.workspace.estimate import estimate
from tagloom.workspace.params import Params, load_params
from tagloom.workspace.tools import DVC, environment, git


def find_project(start: Path) -> Path:
    """The project at `start` or above it."""
    here = start.resolve()
    for folder in (here, *here.parents) if here.is_dir() else ():
        if (folder / MARKER).is_file() or (folder / "stages/_stage.py").is_file():
            return folder
    raise TagloomError(
        f"{here} is not in a Tagloom project. "
        "Change to one, or make one with `tagloom init DIR --train FILE`."
    )


def run_pipeline(root: Path, say: Callable[[str], None]) -> None:
    if is_out_of_date(root):
        say(
            "This project's code is from another version of Tagloom. "
            "`tagloom init --update` refreshes it."
        )
    params = _load_params(root)
    paths = [*params.corpus.files.values(), *params.other.files.values()]
    for copy, source in edited_originals(root, paths).items():
        say(
            f"Warning: {source} has changed, but the project reads {copy}. Copy it there to use it."
        )
    if not (root / ".git").exists():  # an unpacked archive has none, and DVC needs one
        git(root, "init", "--quiet")
    if (root / MARKER).is_file():
        track(root, paths)
    say(estimate(params, root))
    status = subprocess.run([*DVC, "repro"], cwd=root, env=environment()).returncode
    make_editable(root, paths)
    if status:
        raise TagloomError(
            "The run stopped, for the reason above. Fix that and repeat `tagloom run`: "
            "finished stages are kept."
        )


def _load_params(root: Path) -> Params:
    try:
        return load_params(root / "params.yaml")
    except TagloomError as error:
        if all(pointer.with_suffix("").exists() for pointer in (root / DATA).glob("*.dvc")):
            raise
        raise TagloomError(f"{error}\nA clone has no data until `dvc pull` fetches it.") from None
