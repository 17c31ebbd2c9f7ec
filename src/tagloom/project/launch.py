"""Runs a project's pipeline."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import TextIO

import psutil

from tagloom.core.errors import TagloomError
from tagloom.core.events import LISTENING
from tagloom.core.files import atomic_path, read_json, remove, writer_of
from tagloom.core.layout import Layout
from tagloom.core.privacy import private_project
from tagloom.core.translation import tr
from tagloom.corpus.added import no_labels_yet
from tagloom.evaluation.summary import Summary
from tagloom.project.data import track
from tagloom.project.display import Display
from tagloom.project.edits import set_aside, set_edits_aside
from tagloom.project.history.change import this_run
from tagloom.project.history.runs import record
from tagloom.project.intake import edited_originals
from tagloom.project.lock import locked_stages
from tagloom.project.params import Params, load_params
from tagloom.project.project import outermost
from tagloom.project.steps import planned_steps
from tagloom.project.tools import DVC, NOT_STORED, environment, known_failure, mend_git
from tagloom.project.update import update

_SECONDS_TO_STOP = 10


def run_pipeline(project: Layout, verbose: bool) -> None:
    """The caller holds the project."""
    for notice in update(project):
        print(notice)
    params = _load_params(project)
    if not params.corpus.files.keys() & {"train", "added"}:
        raise TagloomError(no_labels_yet())
    paths = [*params.corpus.files.values(), *params.other.files.values()]
    private = private_project(outermost(project), [project.root / each for each in paths])
    with private, _open_log(project) as log:
        display = Display(planned_steps(project, params), log, verbose)
        for notice in (*set_edits_aside(project), *_mend(project), *_warnings(project, paths)):
            display.say(notice)
        track(project.root, paths)
        status = _reproduce(project, display)
        if not status:
            with atomic_path(project.last_lock) as draft:
                shutil.copyfile(project.lock, draft)
            record(project, this_run(project, Summary.load(project.summary)))
    display.finish(tr("failed") if status else None)
    if status:
        said = "\n".join(display.last_lines)
        cause = display.error or known_failure(project.root, said) or said
        advice = tr(
            "Fix that and repeat `tagloom run`: finished steps are kept. The log is {log}.",
            log=os.path.relpath(project.log),
        )
        raise TagloomError(f"{cause}\n{advice}")


def _open_log(project: Layout) -> TextIO:
    project.scratch.mkdir(exist_ok=True)
    log = project.log.open("a", 1, "utf-8", "backslashreplace")
    print(f"\n== tagloom run, {datetime.now():%Y-%m-%d %H:%M:%S}", file=log)
    return log


def _reproduce(project: Layout, display: Display) -> int:
    with subprocess.Popen(
        [*DVC, "repro"],
        cwd=project.root,
        env=environment() | {LISTENING: "1", "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                display.take(line)
                if NOT_STORED in line:
                    return 1
            process.wait()
        except KeyboardInterrupt:
            display.finish(tr("stopped"))
            display.say(tr("Stopped. Repeat `tagloom run` to go on."))
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=_SECONDS_TO_STOP)  # DVC has the Ctrl-C too
            raise
        finally:
            if process.poll() is None:
                _stop_with_stages(process.pid)
    return process.returncode


def _stop_with_stages(pid: int) -> None:
    """They would else go on writing in a project that nobody holds."""
    with suppress(psutil.NoSuchProcess):
        dvc = psutil.Process(pid)
        for each in [dvc, *dvc.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.terminate()


def _remove_stale_drafts(project: Layout) -> None:
    """A killed stage or command leaves its drafts, which may hold corpus text."""
    folders = (project.data, project.out, project.reports, project.scratch)
    inside = [path for folder in folders for path in folder.rglob(".*.tmp")]
    for path in [*project.root.glob(".*.tmp"), *inside]:
        if (writer := writer_of(path)) and not psutil.pid_exists(writer):
            remove(path)


def _mend(project: Layout) -> Iterator[str]:
    """DVC does not write its records atomically, and will not start on a torn one."""
    mend_git(project.root)
    _remove_stale_drafts(project)
    claims = project.root / ".dvc/tmp/rwlock"
    try:
        read_json(claims)
    except (ValueError, FileNotFoundError):
        claims.unlink(missing_ok=True)
    if project.lock.exists() and not locked_stages(project.lock):
        place = set_aside(project, project.lock)
        project.lock.unlink()
        yield tr(
            "dvc.lock was damaged, and is now {place}. Finished steps come from DVC's cache.",
            place=place,
        )


def _warnings(project: Layout, paths: list[str]) -> Iterator[str]:
    for copy, source in edited_originals(project.root, paths).items():
        yield tr(
            "{source} has changed, but the project reads {copy}. Copy it there to use it.",
            source=source,
            copy=copy,
        )


def _load_params(project: Layout) -> Params:
    try:
        return load_params(project.params)
    except TagloomError as error:
        if all(pointer.with_suffix("").exists() for pointer in project.data.glob("*.dvc")):
            raise
        raise TagloomError(
            tr("{error}\nA clone has no data until `dvc pull` fetches it.", error=error)
        ) from None
