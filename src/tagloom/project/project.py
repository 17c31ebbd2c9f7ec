"""Finds a project, and makes sure that one version of the code runs it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from packaging.version import Version
from pydantic import BaseModel

from tagloom.core.errors import TagloomError, room_for
from tagloom.core.files import read_json
from tagloom.core.installed import project_pipeline, release
from tagloom.core.layout import Layout
from tagloom.core.privacy import private_project
from tagloom.core.scratch import exit_on_terminate
from tagloom.core.stored import StoredFormat
from tagloom.core.translation import marked, tr

FORMAT_VERSION = 3  # `update` says how the earlier ones differ
_MARKER_FILE = StoredFormat(
    FORMAT_VERSION, marked("Restore it: git checkout -- tagloom-project.json")
)
CODE_FOLDERS = ("stages/", "src/tagloom/")


class Marker(BaseModel):
    version: int
    tagloom: str  # the release that last laid the project out
    files: dict[str, str]  # the hash of each file that it wrote

    @classmethod
    def installed(cls) -> "Marker":
        files = {"dvc.yaml": hashlib.sha256(project_pipeline()).hexdigest()}
        return cls(version=FORMAT_VERSION, tagloom=release(), files=files)


def is_project(folder: Layout) -> bool:
    is_checkout = folder.pipeline.is_file() and (folder.own_code / "tagloom").is_dir()
    return folder.marker.is_file() or is_checkout


def find_project(start: Path) -> Layout:
    """The project or checkout at `start` or above it."""
    here = start.resolve()
    for project in map(Layout, (here, *here.parents) if here.is_dir() else ()):
        if is_project(project):
            return project
    raise TagloomError(
        tr(
            "{here} is not in a Tagloom project. Use `cd` to go to your project's folder, or make "
            "one with `tagloom init`.",
            here=here,
        )
    )


def read_marker(project: Layout) -> Marker | None:
    """None in the checkout. A project that a newer release has used is refused."""
    if not project.marker.is_file():
        return None
    with _MARKER_FILE.reporting_damage(project.marker):
        record = read_json(project.marker)
        _MARKER_FILE.upgraded(record, project.marker)  # Only `init --update` migrates a project.
        if Version(record["tagloom"]) > Version(release()):
            raise TagloomError(
                tr(
                    "{root} is from Tagloom {release} (project format version {version}), and this "
                    "is {installed}. Upgrade Tagloom to use it.",
                    root=project.root.resolve(),
                    release=record["tagloom"],
                    version=record["version"],
                    installed=release(),
                )
            )
        marker = Marker.model_validate(record)
        for name in marker.files.keys() - {"dvc.yaml"}:
            if not name.startswith(CODE_FOLDERS) or ".." in Path(name).parts:
                raise ValueError("a file outside the code folders")
    return marker


def require_this_pipeline(project: Layout) -> None:
    marker = read_marker(project)
    if marker and marker.files != Marker.installed().files:
        raise TagloomError(
            tr(
                "This project's pipeline is from Tagloom {release}, and differs from that of the "
                "installed {installed}. Run `tagloom init --update` first.",
                release=marker.tagloom,
                installed=release(),
            )
        )


def outermost(project: Layout) -> Layout:
    """The project that a quick/ belongs to, or else the project itself."""
    around = Layout(project.root.resolve().parent)
    return around if around.quick == project.root.resolve() and is_project(around) else project


def as_the_user_sees(project: Layout) -> Layout:
    """Its paths from the user's own project folder, so those of a quick run begin with quick/."""
    return Layout(project.root.resolve().relative_to(outermost(project).root.resolve()))


@contextmanager
def held(project: Layout, *inputs: Path) -> Iterator[None]:
    """Hold a project and its quick/ for this command alone, and write as privately as its data.

    `inputs` are the files from outside data/ whose text the command brings in. The system frees
    the lock after a kill.
    """
    whole = outermost(project)
    with room_for(project.root), private_project(whole, inputs), exit_on_terminate():
        whole.busy.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(whole.busy).acquire(timeout=0)
        except Timeout:
            raise TagloomError(
                tr("Tagloom is already at work in {root}. Wait for it.", root=whole.root)
            ) from None
        with lock:
            project.scratch.mkdir(exist_ok=True)
            yield
