"""Brings a project up to the installed release. Settings, data and results stay."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.files import atomic_path, digest_of, write_json
from tagloom.core.installed import project_pipeline
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.project.edits import set_aside
from tagloom.project.links import stop_linking
from tagloom.project.project import CODE_FOLDERS, Marker, held, read_marker

SHOW_VERSIONS = "!/reports/versions.json\n"  # in .gitignore


def write_pipeline(project: Layout) -> None:
    with atomic_path(project.pipeline) as draft:
        draft.write_bytes(project_pipeline())
    write_json(project.marker, Marker.installed().model_dump())


def update_project(root: Path) -> list[str]:
    project = Layout(root)
    if (marker := read_marker(project)) is None:
        raise TagloomError(
            tr(
                "{root} has no {marker}, so `tagloom init` did not make it. Run `tagloom init "
                "--update` in a project, or give the project's folder.",
                root=root,
                marker=project.marker.name,
            )
        )
    with held(project):
        return list(update(project, marker)) or [tr("The project is up to date.")]


def update(project: Layout, marker: Marker) -> Iterator[str]:
    """Yields what the user should know. Repeating it after a kill finishes the job."""
    if stop_linking(project):
        yield tr("The files in data/ and out/ are now copies, and no longer links to DVC's cache.")
    now = Marker.installed()
    if project.first_offers.is_file():  # It is the user's data, and .tagloom/ may be deleted.
        project.offered.mkdir(parents=True, exist_ok=True)
        shutil.move(project.first_offers, project.offered / "000.json")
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
        "The project now runs on Tagloom {release}. Its settings and data are unchanged.",
        release=now.tagloom,
    )


def _drop_own_code(project: Layout) -> Iterator[str]:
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
