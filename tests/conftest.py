import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
os.environ["TAGLOOM_LOCALE"] = "en"  # whatever the machine's own is

ROOT = Path(__file__).resolve().parent.parent
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PROJECT_TESTS = (
    *("tests/labelling/", "tests/windows/", "tests/models/probe/", "tests/core/test_outputs.py"),
    *(f"tests/project/test_{name}.py" for name in ("create", "guards", "launch", "update")),
    *("tests/tagging/test_destination.py", "tests/encoders/test_extract.py"),
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        # Those that need Label Studio run with its other tests, as it is slow to start.
        if item.nodeid.startswith(PROJECT_TESTS) and "label_studio" not in item.fixturenames:
            item.add_marker("windows")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and format samples, which are not part of the project."""
    folder = Path(os.environ.get("TAGLOOM_SHARED", ROOT.parent / "shared"))
    if not (folder / "corpora").is_dir():
        pytest.skip("the public corpora are absent; TAGLOOM_SHARED names their folder")
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    from tests.tiny import save_encoder

    return str(save_encoder(tmp_path_factory.mktemp("encoder")))


@pytest.fixture(scope="module")
def browser():
    from playwright import sync_api as playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if "CI" in os.environ else pytest.skip)("there is no chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def label_studio(tmp_path_factory):
    from tests.label_studio import running

    if not (program := os.environ.get("TAGLOOM_LABEL_STUDIO")):
        absent = pytest.fail if "CI" in os.environ else pytest.skip
        absent("run `make tools`, or name the label-studio program in TAGLOOM_LABEL_STUDIO")
    with running(program, tmp_path_factory.mktemp("label-studio")) as server:
        yield server
