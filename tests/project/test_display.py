import io
import subprocess
import sys

from tagloom.core.events import LISTENING, parse
from tagloom.project import display
from tagloom.project.display import Display
from tagloom.project.steps import Step
from tests.projects import bare_environment

SLOW_STAGE = """
import logging, time
from tagloom.core.events import report_to_launcher
from tagloom.core.progress import progress_bar
report_to_launcher()
print("Running stage 'train@a-1':", flush=True)
logging.getLogger("tagloom").info("A detail.")
logging.getLogger("tagloom").warning("For the user.")
with progress_bar("training", 4, "updates") as bar:
    time.sleep(2.1)
    bar.update()
"""


def test_a_stages_progress_and_warnings_reach_the_user_and_the_rest_the_log(capsys, monkeypatch):
    environment = bare_environment(**{LISTENING: 1})
    command = [sys.executable, "-c", SLOW_STAGE]
    lines = subprocess.check_output(command, env=environment, stderr=subprocess.STDOUT, text=True)
    assert parse("plain\n") == ("detail", "plain")
    monkeypatch.setattr(display, "_LOGGED_PROGRESS_SECONDS", -1)
    log = io.StringIO()
    steps = {"crf": Step("First", "Train the CRF"), "vote": None}
    steps |= {f"train@{name}-1": Step("Networks", f"Train {name}") for name in "ab"}
    shown = Display(steps, log, False)
    for line in ["Stage 'crf' is cached", *lines.split("\n"), "Running stage 'train@b-1':"]:
        shown.take(line)
    shown.finish("done")
    first, notice, progress, *_, last = capsys.readouterr().out.splitlines()
    assert (first, notice) == ("[1/2] First     up to date", "  For the user.")
    assert progress.startswith("[2/2] Train a: training 25%, 00:") and progress.endswith(" left")
    assert last == "[2/2] Networks  done"
    assert "A detail." in log.getvalue()
