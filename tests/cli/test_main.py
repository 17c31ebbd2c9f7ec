import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tagloom.cli.main import app

ROOT = Path(__file__).parents[2]


def test_version_is_that_of_the_installed_package():
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"tagloom {version('tagloom')}\n")


def test_no_arguments_give_the_help():
    assert "--version" in CliRunner().invoke(app, []).output


@pytest.mark.parametrize(
    ("module", "extra", "arguments"),
    [("uvicorn", "serve", ["serve"]), ("distributed", "dask", ["tag", "--scheduler", "unused"])],
)
def test_a_missing_library_is_named_with_its_extra(module, extra, arguments):
    code = f"import sys; sys.modules['{module}'] = None; import tagloom.__main__ as m; m.main()"
    command = [sys.executable, "-c", code, *arguments, ROOT / "tests/tagging/stored/crf-v1"]
    said = subprocess.run(command, input="", capture_output=True, text=True).stderr
    assert said.startswith(f"Error: This needs {module}") and f"`{extra}` extra" in said
