"""Real projects for the tests: made by `init`, and run by DVC or, more quickly, in this process."""

import io
import os
import resource
import shutil
import subprocess
import sys
import tarfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import pytest
from dvc.repo import Repo

from benchmarks.project import CHECKOUT
from tagloom.core.installed import template_folder
from tagloom.core.layout import Layout
from tagloom.project.create import create_project
from tagloom.project.project_params import edited
from tagloom.project.request import Request
from tagloom.stage import run_stage

SAMPLES = template_folder() / "data"
WINDOWS_RULES = Path(__file__).parent / "windows/rules"


def first_lines(name, count, folder):
    lines = (SAMPLES / name).read_bytes().splitlines(keepends=True)
    (folder / name).write_bytes(b"".join(lines[:count]))
    return folder / name


def set_params(root, **changes):
    params = Layout(root).params
    params.write_text(edited(params.read_text(), changes))


def make(root, train, other=None, /, **changes):
    create_project(root, Request(train=train, other=other))
    set_params(root, **{"fast": {"enabled": False}} | changes)
    return Layout(root)


def run_here(project, *only):
    """Every stage in dvc.yaml's order, or those of these scripts."""
    with Repo(str(project.root)) as repo, chdir(project.root):
        for command in [stage.cmd for stage in repo.index.stages if stage.cmd]:
            name, *arguments = command.partition("tagloom.stage ")[2].split()
            if not only or name in only:
                run_stage(Layout(), name, *arguments)


def bare_environment(**more):
    """That of a user with no git identity, whose `python` is not Tagloom's."""
    path = os.pathsep.join([str(Path(shutil.which("git")).parent), os.defpath])
    bare = {"PATH": path, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    given = {name: str(value) for name, value in more.items()}
    if "PYTHONPATH" in given and "TAGLOOM_WINDOWS_RULES" in os.environ:
        given["PYTHONPATH"] += f"{os.pathsep}{WINDOWS_RULES}"
    return os.environ | bare | given


def tagloom(*arguments, cwd, fails=False, largest_file=None, **environment):
    """The real command. Returns all that it printed. `largest_file` stands in for a full disk."""
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (largest_file, largest_file))
    done = subprocess.run(
        [sys.executable, "-P", "-m", "tagloom", *map(str, arguments)],
        cwd=cwd,
        env=bare_environment(**environment),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        preexec_fn=limit if largest_file else None,
    )
    said = done.stdout + done.stderr
    assert bool(done.returncode) == fails, said
    assert "Traceback" not in said
    return said


def released(commit, number, home):
    """A release's code, from this repository's history. Returns the path to import it from."""
    archive = subprocess.run(["git", "archive", commit], cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this checkout's history lacks commit {commit}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(home / "release", filter="data")
    return as_release(home / "release", number)


def as_release(source, number):
    """Make a checkout's code importable as that release. Returns the path to import it from."""
    record = source / f"src/tagloom-{number}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: tagloom\nVersion: {number}\n")
    return source / "src"
