"""Brings a project up to the installed release. Settings, data and results stay."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.files import atomic_path, digest_of, remove, write_json
from tagloom.core.installed import project_pipeline
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.project.edits import set_aside
from tagloom.project.links import stop_linking
from tagloom.project.params import read_yaml
from tagloom.project.project import CODE_FOLDERS, Marker, held, is_project, read_marker
from tagloom.project.project_params import REMOVED, replace_settings

SHOW_VERSIONS = "!/reports/versions.json\n"  # in .gitignore


def write_pipeline(project: Layout) -> None:
    with atomic_path(project.pipeline) as draft:
        draft.write_bytes(project_pipeline())
    write_json(project.marker, Marker.installed().model_dump())


def update_project(root: Path) -> list[str]:
    project = Layout(root)
    if not is_project(project):
        raise TagloomError(
            tr(
                "{root} has no {marker}, so `tagloom init` did not make it. Run `tagloom init "
                "--update` in a project, or give the project's folder.",
                root=root,
                marker=project.marker.name,
            )
        )
    with held(project):
        return list(update(project)) or [tr("The project is up to date.")]


def update(project: Layout) -> Iterator[str]:
    """Yields what the user should know. Repeating it after a kill finishes the job."""
    if (marker := read_marker(project)) is None:  # The checkout is its own release.
        return
    if stop_linking(project):
        yield tr("The files in data/ and out/ are now copies, and no longer links to DVC's cache.")
    now = Marker.installed()
    if project.first_offers.is_file():  # It is the user's data, and .tagloom/ may be deleted.
        project.offered.mkdir(parents=True, exist_ok=True)
        shutil.move(project.first_offers, project.offered / "000.json")
    if marker.version < 3:
        remove(project.made)  # or the report would list stages that are gone
        yield from _drop_second_folds(project)
    if marker.files == now.files and project.pipeline.is_file():
        if marker == now:
            return
        write_json(project.marker, now.model_dump())  # so an edit of dvc.yaml stays
    else:
        for name, laid_out in marker.files.items():
            path = project.root / name
            if path.is_file() and digest_of(path) not in (laid_out, now.files.get(name)):
                yield tr(
                    "You had edited {name}; your version is now {copy}.",
                    name=name,
                    copy=set_aside(project, path),
                )
            path.unlink(missing_ok=True)
        if marker.version == 1:
            yield from _drop_own_code(project)
        write_pipeline(project)
    yield tr(
        "The project now runs on Tagloom {release}. Its data and results are unchanged.",
        release=now.tagloom,
    )


def _drop_second_folds(project: Layout) -> Iterator[str]:
    """Up to format 2, `folds` and `crf.folds` cross-validated beside `corpus.split.folds`."""
    given = read_yaml(project.params)
    if "folds" in (given.get("crf") or ()):
        replace_settings(project.params, {"crf": {"folds": REMOVED}})
    if "folds" in given:
        replace_settings(project.params, {"folds": REMOVED})
    if given.get("folds"):
        yield tr(
            "The top-level `folds` was taken out of params.yaml. To cross-validate, set "
            "`corpus.split.folds`."
        )


def _drop_own_code(project: Layout) -> Iterator[str]:
    """Format 1 held a copy of the stages and the library."""
    for top in {project.root / Path(name).parts[0] for name in CODE_FOLDERS}:
        for path in sorted([top, *top.rglob("*")], reverse=True):
            if path.name == "__pycache__":
                shutil.rmtree(path)
            elif path.is_dir() and not any(path.iterdir()):
                path.rmdir()
        if top.exists():
            yield tr(
                "{name}/ still holds files that you added. Tagloom no longer uses it.",
                name=top.name,
            )
    with (project.root / ".gitignore").open("a", encoding="utf-8", newline="\n") as ignored:
        ignored.write(f"\n{SHOW_VERSIONS}")
