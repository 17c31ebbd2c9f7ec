import json
import shutil
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tagloom.cli.main import app

STORED_MODEL = Path(__file__).parent / "stored/crf-v1"


@pytest.fixture(scope="session")
def model():
    """A tiny CRF that release 0.1 saved. Every later release must open it: never remake it."""
    return STORED_MODEL


@pytest.fixture
def model_copy(tmp_path):
    return shutil.copytree(STORED_MODEL, tmp_path / "model")


@pytest.fixture
def tag(model, tmp_path, monkeypatch):
    """Runs `tagloom tag MODEL ...` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, model=model):
        command = ["tag", str(model), *map(str, arguments)]
        return CliRunner().invoke(app, command, input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def records(tag):
    def run(*arguments, **options):
        output = tag(*arguments, **options).stdout_bytes
        return [json.loads(line) for line in output.split(b"\n")[:-1]]

    return run


@pytest.fixture(scope="session")
def command(model):
    return [sys.executable, "-m", "tagloom", "tag", str(model)]


@pytest.fixture(scope="session")
def many_lines(tmp_path_factory):
    """Enough chunks that a run can be stopped midway, each line different."""
    path = tmp_path_factory.mktemp("bulk") / "lines.txt"
    parts, troubles = ["feed pump", "valve", "fan"], ["tripped", "leaked", "stopped", "stuck"]
    lines = (
        f"The {parts[n % 3]} {troubles[n % 4]} at {n}.\n" if n % 50 else "\n" for n in range(24_000)
    )
    path.write_text("".join(lines))
    return path


@pytest.fixture(scope="session")
def many_tagged(model, many_lines):
    """The output of an undisturbed run in one process."""
    output = many_lines.with_name("tagged.jsonl")
    arguments = ["tag", str(model), str(many_lines), "-o", str(output), "--workers", "1"]
    CliRunner().invoke(app, arguments, catch_exceptions=False)
    return output.read_bytes()


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition, process=None):
        deadline = time.monotonic() + 120
        while not condition():
            assert process is None or process.poll() is None, "the process ended too soon"
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.01)

    return wait
