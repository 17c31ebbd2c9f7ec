"""Runs a project's pipeline."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from tagloom.corpus.added import no_labels_yet
from tagloom.errors import TagloomError
from tagloom.evaluation.summary import Summary
from tagloom.events import LISTENING
from tagloom.files import read_json
from tagloom.history.change import this_run
from tagloom.history.runs import record
from tagloom.layout import Layout
from tagloom.translation import tr
from tagloom.workspace.cache import Cache, files_in
from tagloom.workspace.data import track
from tagloom.workspace.display import Display
from tagloom.workspace.edits import set_aside, set_edits_aside
from tagloom.workspace.intake import edited_originals
from tagloom.workspace.lock import locked_stages
from tagloom.workspace.params import Params, load_params
from tagloom.workspace.project import held, read_marker
from tagloom.workspace.steps import planned_steps
from tagloom.workspace.tools import DVC, environment, git
from tagloom.workspace.update import update

_SECONDS_TO_STOP = 10


def run_pipeline(project: Layout, verbose: bool) -> None:
    with held(project), project.log.open("a", 1, "utf-8", "backslashreplace") as log:
        print(f"\n== tagloom run, {datetime.now():%Y-%m-%d %H:%M:%S}", file=log)
        if marker := read_marker(project):
            for notice in update(project, marker):
                print(notice)
        params = _load_params(project)
        if not params.corpus.files.keys() & {"train", "added"}:
            raise TagloomError(no_labels_yet())
        display = Display(planned_steps(project, params), log, verbose)
        paths = [*params.corpus.files.values(), *params.other.files.values()]
        for notice in (*set_edits_aside(project), *_mend(project), *_warnings(project, paths)):
            display.say(notice)
        if not (project.root / ".git").exists():  # an unpacked archive has none, and DVC needs one
            git(project.root, "init", "--quiet")
        try:
            _detach(project)
            if marker:
                track(project.root, paths)
            status = _reproduce(project, display)
        finally:
            _detach(project)
        if not status:
            shutil.copyfile(project.lock, project.last_lock)
        if not status and marker:
            record(project, this_run(project, Summary.load(project.summary())))
    display.finish(tr("failed") if status else None)
    if status:
        advice = tr(
            "Fix that and repeat `tagloom run`: finished steps are kept. The log is {log}.",
            log=os.path.relpath(project.log),
        )
        raise TagloomError("\n".join([display.error or "\n".join(display.last_lines), advice]))
    if display.unchanged:
        print(tr("Steps that were up to date: {unchanged}.", unchanged=display.unchanged))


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
        except KeyboardInterrupt:
            display.finish(tr("stopped"))
            display.say(tr("Stopped. Repeat `tagloom run` to go on."))
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=_SECONDS_TO_STOP)  # DVC has the Ctrl-C too
            process.terminate()
            raise
    return process.returncode


def _detach(project: Layout) -> None:
    cache = Cache(project)
    for path in files_in([project.data, *project.for_people]):
        if path.suffix != ".safetensors":
            cache.detach(path)


def _mend(project: Layout) -> Iterator[str]:
    """DVC does not write its records atomically, and will not start on a torn one."""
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
