"""The installed release, and the files that it lays out in a project."""

from importlib.metadata import distributions
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr

PACKAGE = Path(__file__).resolve().parent.parent
# How a project's dvc.yaml differs from the checkout's. DVC cannot see an installed library
# change, so the stage that fingerprints it always runs.
_IN_A_PROJECT = {
    "python -m stages ": "python -P -m tagloom.stage ",
    "deps: [src/tagloom, stages]": "always_changed: true",
}


def release() -> str:
    names = ("tagloom", "tagloom-small")
    return next(each.version for name in names for each in distributions(name=name))


def template_folder() -> Path:
    """Where dvc.yaml, params.yaml, stages/ and data/ are: in the wheel, or in the checkout."""
    for folder in (PACKAGE / "_project", PACKAGE.parent.parent):
        if (folder / "dvc.yaml").is_file():
            return folder
    raise TagloomError(tr("This copy of Tagloom lacks its pipeline files. Install it again."))


def project_pipeline() -> bytes:
    text = (template_folder() / "dvc.yaml").read_text(encoding="utf-8")
    for old, new in _IN_A_PROJECT.items():
        text = text.replace(old, new)
    return text.encode()
