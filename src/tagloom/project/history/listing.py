"""`tagloom history`."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path, PurePosixPath

from tagloom.core.errors import TagloomError, failure_to_write
from tagloom.core.layout import MODELS, Layout
from tagloom.core.outputs import check_outside, writing
from tagloom.core.translation import tr
from tagloom.project.cache import Cache
from tagloom.project.history.runs import TAG, recorded_runs
from tagloom.project.history.scores import recorded_estimate
from tagloom.project.tools import mend_git
from tagloom.tagging.manifest import MANIFEST, read_manifest


def history_lines(project: Layout) -> Iterator[str]:
    runs = recorded_runs(project)
    if runs:
        yield tr("run  when              documents    spans  F; saved system, and its change")
    for run in runs:
        change = ""
        if each := run.change:
            change = tr(
                "; {verdict} against run {run}: {difference:+.1f} ({low:+.1f} to {high:+.1f})",
                verdict=tr(each.verdict),
                run=each.against,
                difference=100 * each.difference,
                low=100 * each.low,
                high=100 * each.high,
            )
        sizes = f"{run.documents:9,}{run.spans:9,}  {recorded_estimate(project, run)}"
        yield f"{run.number:3}  {run.time:%Y-%m-%d %H:%M}  {sizes}; {run.system}{change}"
    if runs:
        yield tr("Each F is on that run's own test text. Only the change compares like with like.")
        yield tr("To get a model back: tagloom history --get RUN -o FOLDER")
    else:
        yield tr("No run is recorded yet. `tagloom run` records each one in a project.")
    if recorded_runs(Layout(project.quick)):
        yield tr("Quick runs have a history of their own: tagloom history quick")


def get_model(project: Layout, number: int, model: str, target: Path | None) -> str:
    if number not in {run.number for run in recorded_runs(project)}:
        raise TagloomError(tr("There is no run {run}. `tagloom history` lists them.", run=number))
    if model not in MODELS:
        raise TagloomError(tr("--model must be one of {names}.", names=", ".join(MODELS)))
    if target is None:
        raise TagloomError(tr("Name a new folder for the model with -o."))
    check_outside(target, [project.out])
    with writing("history", [project.data]) as outputs:
        draft = outputs.draft(target, is_folder=True)
        _copy_stored(project, number, Layout().model(model), draft)
        if not (draft / MANIFEST).is_file():
            raise TagloomError(tr("Run {run} saved no {model}.", run=number, model=model))
        read_manifest(draft)
        outputs.publish()
    return tr("{target} is the {model} of run {run}.", target=target, model=model, run=number)


def _copy_stored(project: Layout, number: int, folder: Path, destination: Path) -> None:
    """From the cache or a remote, byte by byte, as `dvc get` would give links into the cache."""
    from dvc.api import DVCFileSystem  # type: ignore[import-untyped]
    from dvc.config import Config  # type: ignore[import-untyped]

    mend_git(project.root)
    top = PurePosixPath("/", folder.as_posix())
    try:
        today = Config(str(project.dvc))  # a remote may have been added since that run
        places = {section: today[section] for section in ("core", "remote")}
        places["cache"] = {"dir": str(Cache(project).folder.resolve())}
        stored = DVCFileSystem(str(project.root), rev=f"{TAG}{number}", config=places)
        with closing(stored):
            for name in stored.find(str(top), dvc_only=True):
                copy = destination / PurePosixPath(name).relative_to(top)
                copy.parent.mkdir(parents=True, exist_ok=True)
                with stored.open(name) as source, copy.open("wb") as target:
                    shutil.copyfileobj(source, target)
    except Exception as error:  # DVC and each kind of remote have errors of their own
        raise failure_to_write(str(error), destination) or TagloomError(
            tr(
                "The model of run {run} is not in DVC's cache, and no remote gave it ({error}). "
                "Run `dvc push --all-tags` where it was trained, and repeat this command.",
                run=number,
                error=error,
            )
        ) from None
