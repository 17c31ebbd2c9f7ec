"""The rules that `make test-windows` enforces, and what Tagloom says when it meets them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tagloom.project.tools import known_failure
from tests.projects import WINDOWS_RULES

MODEL = Path(__file__).parent.parent / "tagging/stored/crf-v1"


@pytest.fixture
def python(tmp_path):
    """Runs Python under the rules, as a part of this process's run. Returns its errors."""
    path = os.pathsep.join([str(WINDOWS_RULES), *sys.path])
    variables = {"TAGLOOM_WINDOWS_RULES": str(os.getpid())} | os.environ | {"PYTHONPATH": path}

    def run(*arguments):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        return done.stderr if done.returncode else ""

    return run


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("os.remove('read-only')", 5),
        ("os.replace('plain', 'read-only')", 5),
        ("open('read-only', 'a')", 5),
        ("os.remove('folder/open')", 32),
        ("os.rename('folder/open', 'new')", 32),
        ("os.replace('plain', 'folder/open')", 5),
        ("os.rename('folder', 'new')", 32),
        ("shutil.rmtree('folder')", 32),
        ("held = open('plain'); os.remove('plain')", 32),
        ("os.chdir('empty'); os.rmdir('../empty')", 32),
        ("os.rename('read-only', 'plain')", 183),
        ("os.mkdir('new'); os.replace('new', 'empty')", 5),
        ("os.replace('read-only', 'plain'); os.chmod('plain', 0o644); os.remove('plain')", None),
    ],
)
def test_the_rules_refuse_what_windows_does(python, tmp_path, code, error):
    (tmp_path / "plain").touch()
    (tmp_path / "read-only").touch(0o444)
    (tmp_path / "empty").mkdir()
    (tmp_path / "folder").mkdir()
    with (tmp_path / "folder/open").open("w"):
        said = python("-c", f"import os, shutil; {code}")
    assert f"[WinError {error}]" in said if error else not said


def test_an_output_that_is_open_in_excel_is_named_before_any_work(python, tmp_path):
    (tmp_path / "in.txt").write_text("The feed pump tripped.\n")
    command = ["-m", "tagloom", "tag", MODEL, "in.txt", "-o", "a.xlsx"]
    assert python(*command) == ""
    (tmp_path / "in.txt").write_bytes(b"\xff, which the work would refuse")
    with (tmp_path / "a.xlsx").open("rb"):
        assert python(*command).startswith("Error: a.xlsx cannot be replaced: it is open in Excel")


def test_a_report_that_is_open_when_dvc_replaces_it_is_named(tmp_path):
    said = (
        "ERROR: failed to reproduce 'review': [WinError 32] The process cannot access the file "
        r"because it is being used by another process: 'C:\\plant\\reports\\findings.csv'"
    )
    assert str(known_failure(tmp_path, said)).startswith(r"C:\plant\reports\findings.csv cannot")
