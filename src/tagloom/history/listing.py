"""`tagloom history`."""

from collections.abc import Iterator
from pathlib import Path

from tagloom.errors import TagloomError
from tagloom.files import atomic_folder
from tagloom.history.runs import TAG, recorded_runs
from tagloom.history.scores import recorded_estimate
from tagloom.layout import MODELS, Layout
from tagloom.review.output import check_new
from tagloom.tagging.manifest import MANIFEST, read_manifest
from tagloom.translation import tr
from tagloom.workspace.tools import dvc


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
    check_new(target, [project.out])
    with atomic_folder(target.resolve()) as draft:
        stored = Layout().model(model).as_posix()
        dvc(project.root, "get", ".", stored, "--rev", f"{TAG}{number}", "-o", str(draft / model))
        if not (draft / model / MANIFEST).is_file():
            raise TagloomError(tr("Run {run} saved no {model}.", run=number, model=model))
        for path in list((draft / model).iterdir()):
            path.rename(draft / path.name)
        (draft / model).rmdir()
        read_manifest(draft)
    return tr("{target} is the {model} of run {run}.", target=target, model=model, run=number)
