import json

import pytest

from tagloom import TagloomError
from tagloom.workspace.code import (
    MARKER,
    _hash,
    installed_code,
    is_out_of_date,
    update_project,
    write_code,
)


@pytest.fixture
def root(tmp_path):
    write_code(tmp_path, {})
    return tmp_path


def edit_marker(root, **changes):
    (root / MARKER).write_text(json.dumps(json.loads((root / MARKER).read_text()) | changes))


def as_laid_out_earlier(root, contents):
    """Make the project look as if an earlier release had written these files."""
    files = json.loads((root / MARKER).read_text())["files"]
    for name, content in contents.items():
        (root / name).write_bytes(content)
        files[name] = _hash(content)
    edit_marker(root, files=files)


def test_an_update_refreshes_and_removes_code_and_nothing_else(root):
    as_laid_out_earlier(root, {"stages/crf.py": b"old", "stages/gone.py": b"old"})
    (root / "src/tagloom/errors.py").unlink()
    for name in ("params.yaml", "stages/mine.py"):
        (root / name).write_text("mine")
    assert is_out_of_date(root)
    changes = update_project(root)
    assert changes.written == ["src/tagloom/errors.py", "stages/crf.py"]
    assert (changes.removed, changes.set_aside) == (["stages/gone.py"], {})
    assert (root / "stages/crf.py").read_bytes() == installed_code()["stages/crf.py"]
    assert not (root / "stages/gone.py").exists()
    assert (root / "params.yaml").read_text() == (root / "stages/mine.py").read_text() == "mine"
    assert not is_out_of_date(root)


def test_an_update_loses_no_edit(root):
    as_laid_out_earlier(root, {"dvc.yaml": b"old", "stages/gone.py": b"old"})
    for name in ("dvc.yaml", "dvc.yaml.edited-1", "stages/gone.py", "stages/crf.py"):
        (root / name).write_text(f"my {name}")
    changes = update_project(root)
    assert changes.kept == ["stages/crf.py"]
    assert (root / "stages/crf.py").read_text() == "my stages/crf.py"
    assert list(changes.set_aside) == ["dvc.yaml", "stages/gone.py"]
    for name, copy in changes.set_aside.items():
        assert (root / copy).read_text() == f"my {name}"
    assert (root / "dvc.yaml.edited-1").read_text() == "my dvc.yaml.edited-1"
    assert (root / "dvc.yaml").read_bytes() == installed_code()["dvc.yaml"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version 2.*Upgrade"),
        ({"files": None}, "damaged"),
        ({"files": {"stages/../data/train.jsonl": "0"}}, "damaged"),
    ],
)
def test_a_newer_or_damaged_project_is_refused(root, changes, message):
    edit_marker(root, **changes)
    with pytest.raises(TagloomError, match=message):
        update_project(root)


def test_only_a_project_is_updated(tmp_path):
    with pytest.raises(TagloomError, match="did not make it"):
        update_project(tmp_path)
    assert not list(tmp_path.iterdir())
