from pathlib import Path

import pytest
from typer.testing import CliRunner

from tagloom.cli.main import app


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output

    return run


@pytest.fixture
def sheet():
    from openpyxl import load_workbook

    return lambda name, path="t-tally.xlsx": list(load_workbook(Path(path))[name].values)[1:]
