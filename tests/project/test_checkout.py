"""The checkout is a project like any other, except that it runs its own code."""

from benchmarks.project import make_project
from tagloom.project.tools import git
from tagloom.tagging.manifest import read_manifest
from tests.labelling.work import edit
from tests.projects import first_lines, tagloom


def test_the_labelling_loop_and_the_history_work_in_it(tmp_path):
    files = {"train": "data/reports.jsonl", "archive": "data/maintenance.jsonl"}
    root = make_project(tmp_path / "checkout", corpus={"files": files}, other={"files": {}}, run=[])
    first_lines("reports.jsonl", 30, root / "data")
    git(root, "add", "--all")
    assert "up to date" in tagloom("init", "--update", cwd=root)
    tagloom("run", cwd=root)
    tagloom("next", root / "batch.csv", "--count", 5, cwd=root)
    tagloom("add", edit(root / "batch.csv", {"checked": "x"}), "--yes", cwd=root)
    tagloom("run", cwd=root)

    runs = [line.split() for line in tagloom("history", cwd=root).splitlines()[1:3]]
    assert [(run[0], run[3]) for run in runs] == [("1", "30"), ("2", "31")]
    tagloom("history", "--get", 1, "-o", tmp_path / "first", cwd=root)
    assert read_manifest(tmp_path / "first").data["train"]["documents"] < 30
    seen_by_git = git(root, "status", "--porcelain", "--untracked-files=all")
    assert "data/added.dvc" in seen_by_git
    assert not [
        each for each in ("data/added/", "data/offered/", "batch.csv") if each in seen_by_git
    ]
