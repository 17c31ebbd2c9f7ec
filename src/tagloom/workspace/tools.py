"""Runs git and DVC in a project, with the Python that runs Tagloom."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from tagloom.errors import TagloomError
from tagloom.translation import tr

DVC = (sys.executable, "-m", "dvc")


def environment() -> dict[str, str]:
    """dvc.yaml says `python`, which must be this one even where its venv is not active."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    return os.environ | {"PATH": path}


def require_git() -> None:
    if shutil.which("git") is None:
        raise TagloomError(
            tr("A project is a git repository, and git is not installed. Install it.")
        )


def git(
    root: Path, *arguments: str, may_fail: bool = False, variables: Mapping[str, str] | None = None
) -> str:
    require_git()
    return _quietly(root, ("git",), "git", arguments, may_fail, variables)


def dvc(root: Path, *arguments: str) -> str:
    return _quietly(root, DVC, "dvc", arguments, may_fail=False)


def _quietly(
    root: Path,
    program: tuple[str, ...],
    name: str,
    arguments: tuple[str, ...],
    may_fail: bool,
    variables: Mapping[str, str] | None = None,
) -> str:
    done = subprocess.run(
        [*program, *arguments],
        cwd=root,
        env=environment() | dict(variables or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode and not may_fail:
        said = (done.stderr or done.stdout).strip()
        raise TagloomError(
            tr(
                "`{name} {arguments}` failed in {root}:\n{said}",
                name=name,
                arguments=" ".join(arguments),
                root=root,
                said=said,
            )
        )
    return done.stdout
