"""What a stage tells `tagloom run`, which sees only DVC's output: marked lines among the rest."""

import json
import logging
import os
import sys
from collections.abc import Callable
from functools import partial

LISTENING = "TAGLOOM_EVENTS"  # set by `tagloom run`
_MARK = "\x1etagloom "


def emit(kind: str, text: str) -> None:
    print(_MARK + json.dumps([kind, text]), file=sys.__stderr__, flush=True)


def parse(line: str) -> tuple[str, str]:
    """The kind and text of an event. Any other line has the kind `detail`."""
    if not line.startswith(_MARK):
        return "detail", line.rstrip("\n")
    kind, text = json.loads(line.removeprefix(_MARK))
    return kind, text


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if LISTENING in os.environ:
            emit("notice" if record.levelno >= logging.WARNING else "detail", record.getMessage())
        else:
            print(record.getMessage(), flush=True)


def report_to_launcher() -> Callable[[str], object] | None:
    """Show the library's log, where a warning is for the user. Returns how to send an error."""
    logger = logging.getLogger("tagloom")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Handler())
    logger.propagate = False
    return partial(emit, "error") if LISTENING in os.environ else None
