"""Runs git and DVC in a project, with the Python that runs Tagloom."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from tagloom.core.errors import TagloomError, failure_to_write
from tagloom.core.layout import Layout
from tagloom.core.shell import quoted
from tagloom.core.translation import tr
from tagloom.project.cache import Cache

DVC = (sys.executable, "-m", "dvc")
# DVC prints this when it cannot copy a file into its cache, and then goes on as if it had.
NOT_STORED = "ERROR: failed to transfer"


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


def mend_git(root: Path) -> None:
    """Make the project's repository one that DVC can read."""
    if not (root / ".git").exists():  # an unpacked archive has none
        git(root, "init", "--quiet")
    splits = git(root, "config", "--bool", "core.splitIndex", may_fail=True).strip() == "true"
    if git(root, "rev-parse", "--shared-index-path").strip() or splits:
        git(root, "config", "--local", "core.splitIndex", "false")
        git(root, "update-index", "--no-split-index")


def known_failure(root: Path, said: str) -> TagloomError | None:
    """The cause in plain words, where what git or DVC said shows it."""
    if "safe.directory" in said:
        command = f"git config --global --add safe.directory {quoted(root.resolve().as_posix())}"
        return TagloomError(
            tr(
                "git will not work in {root}, because another user owns it. If you trust that "
                "folder, run: {command}",
                root=root,
                command=command,
            )
        )
    if any(each in said for each in ("database or disk is full", "disk I/O error")):
        return TagloomError(
            tr(
                "DVC cannot write its database, most likely because that disk is full. Free some "
                "space in the folder that `dvc version` shows as site_cache_dir, and repeat the "
                "command."
            )
        )
    cache = Cache(Layout(root))
    if cache.is_own:
        return failure_to_write(said, root.resolve())
    return failure_to_write(said, tr(" or ").join(map(str, (root.resolve(), cache.folder))))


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
    if (done.returncode or NOT_STORED in done.stderr) and not may_fail:
        said = (done.stderr or done.stdout).strip()
        raise known_failure(root, said) or TagloomError(
            tr(
                "`{name} {arguments}` failed in {root}:\n{said}",
                name=name,
                arguments=" ".join(arguments),
                root=root,
                said=said,
            )
        )
    return done.stdout
