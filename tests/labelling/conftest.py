import shutil

import pytest

from tagloom.formats.registry import write_corpus
from tagloom.project.create import create_project
from tagloom.project.request import Request
from tests.labelling.work import keep_batches_in_git, marked

OWN = [marked(n, f"Fan {n} stuck.", Part="Fan") for n in range(30)]


@pytest.fixture(scope="session")
def unused_project(tmp_path_factory):
    home = tmp_path_factory.mktemp("loop")
    write_corpus(home / "own.jsonl", OWN)
    rows = "".join(f"North,=Drain valve {n} leaked by the valve\n" for n in range(60))
    (home / "old.csv").write_text(f"site,text\n{rows}South,fan 3 stuck.\n")
    (home / "terms.csv").write_text("term,label\ndrain valve,Part\n")
    request = Request(home / "own.jsonl", archive=home / "old.csv", glossary=home / "terms.csv")
    create_project(home / "project", request)
    return home / "project"


@pytest.fixture
def project(unused_project, tmp_path, monkeypatch):
    """A real project before any model, as the working folder."""
    monkeypatch.chdir(root := shutil.copytree(unused_project, tmp_path / "project"))
    keep_batches_in_git(root)
    return root
