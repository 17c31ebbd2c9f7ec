"""Records a run as a tagged commit beside the user's branch, which is left as it is."""

import json
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML

from tagloom.core.layout import Layout
from tagloom.core.stored import StoredFormat
from tagloom.project.tools import git

_RUN_RECORD = StoredFormat(1)
TAG = "tagloom/run-"
# Named one by one, so that no change to .gitignore can bring corpus text in.
_RECORDED = (
    *(".dvc/config", ".dvc/.gitignore", ".dvcignore", ".gitattributes", ".gitignore"),
    *("tagloom-project.json", "params.yaml", "dvc.yaml", "dvc.lock", "data/*.dvc"),
    *("reports/summary.json", "reports/versions.json", "reports/plots/*.json"),
)
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Tagloom"), ("EMAIL", "tagloom@localhost"))
}


class Change(BaseModel):
    """A run against an earlier one, on the documents that both held out."""

    against: int
    documents: int
    verdict: str
    difference: float
    low: float
    high: float
    seeds_covered: bool


class Run(BaseModel):
    """The body of its commit's message."""

    version: int = _RUN_RECORD.version
    number: int
    time: datetime
    documents: int
    spans: int
    system: str
    f1: float
    held_out: str  # the MD5 by which DVC's cache has its predictions
    change: Change | None = None


def recorded_runs(project: Layout) -> list[Run]:
    if not (project.root / ".git").exists():
        return []
    form = "--format=%(contents:body)"
    runs = []
    for line in git(project.root, "for-each-ref", form, f"refs/tags/{TAG}*").split("\n"):
        with suppress(ValueError):  # a blank line, or a tag of the user's own
            runs.append(Run.model_validate(_RUN_RECORD.upgraded(json.loads(line), project.root)))
    return sorted(runs, key=lambda run: run.number)


def params_of(project: Layout, run: Run) -> Any:
    return YAML(typ="safe").load(git(project.root, "show", f"{TAG}{run.number}:params.yaml"))


def label_map_of(project: Layout, run: Run) -> dict[str, str]:
    """The one that was in force in that run."""
    params = params_of(project, run)
    return {str(old): str(new) for old, new in (params["corpus"].get("label_map") or {}).items()}


def record(project: Layout, run: Run) -> None:
    """Unless nothing has changed since the last."""
    root, last = project.root, max((each.number for each in recorded_runs(project)), default=0)
    files = [path.relative_to(root).as_posix() for each in _RECORDED for path in root.glob(each)]
    with tempfile.TemporaryDirectory() as scratch:
        apart = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
        git(root, "add", "--force", "--", *files, variables=apart)
        tree = git(root, "write-tree", variables=apart).strip()
    if last and git(root, "rev-parse", f"refs/tags/{TAG}{last}^{{tree}}").strip() == tree:
        return
    body = run.model_copy(update={"number": last + 1}).model_dump_json()
    parent = ["-p", f"refs/tags/{TAG}{last}"] if last else []
    message = ["-m", f"Run {last + 1}", "-m", body]
    commit = git(root, "commit-tree", "--no-gpg-sign", *parent, *message, tree, variables=_IDENTITY)
    git(root, "update-ref", f"refs/tags/{TAG}{last + 1}", commit.strip())
