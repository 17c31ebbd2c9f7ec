"""Turns DVC's output into a line for each phase of a run."""

import re
import shutil
import sys
import time
from collections import deque
from collections.abc import Mapping
from typing import TextIO

from tagloom.core.events import parse
from tagloom.core.translation import tr
from tagloom.core.widths import padded, width_of
from tagloom.project.steps import Step

_STAGE = re.compile(r"Running stage '(.+)':|Stage '(.+)' (?:didn't change|is cached).*")
_LOGGED_PROGRESS_SECONDS = 300


class Display:
    def __init__(self, steps: Mapping[str, Step | None], log: TextIO, verbose: bool) -> None:
        self._steps = {name: step for name, step in steps.items() if step}
        self._phases = list(dict.fromkeys(step.phase for step in self._steps.values()))
        self._log, self._verbose = log, verbose
        self._live = sys.stdout.isatty() and not verbose
        self._step: Step | None = None  # the last one that DVC reached
        self._has_worked = False  # whether any step of that phase had to run
        self._started = self._progressed = time.monotonic()
        self.error: str | None = None
        self.last_lines: deque[str] = deque(maxlen=20)

    def say(self, text: str) -> None:
        print(text, file=self._log)
        print(text)

    def take(self, line: str) -> None:
        kind, text = parse(line)
        if kind == "progress":
            self._progress(text)
            return
        print(text, file=self._log)
        if kind == "error":
            self.error = text
        elif self._verbose:
            print(text)
        elif kind == "notice":
            # At once, since a phase may go on for an hour.
            self._redraw("")
            print(f"  {text}")
        if stage := _STAGE.fullmatch(text):
            self._begin(stage[1] or stage[2], runs=bool(stage[1]))
        elif text:
            self.last_lines.append(text)

    def finish(self, how: str | None = None) -> None:
        """End the present phase's line, with its time unless `how` says otherwise."""
        self._redraw("")
        if self._step and not self._verbose:
            minutes, seconds = divmod(round(time.monotonic() - self._started), 60)
            took = f"{minutes}:{seconds:02}" if self._has_worked else tr("up to date")
            title = padded(self._step.phase, max(map(width_of, self._phases)))
            print(f"{self._place(self._step)} {title}  {how or took}")
        self._step, self._has_worked = None, False

    def _place(self, step: Step) -> str:
        return f"[{self._phases.index(step.phase) + 1}/{len(self._phases)}]"

    def _begin(self, name: str, *, runs: bool) -> None:
        self.last_lines.clear()
        if (step := self._steps.get(name)) is None:
            return
        if self._step and self._step.phase != step.phase:
            self.finish()
            self._started = self._progressed = time.monotonic()
        self._step, self._has_worked = step, self._has_worked or runs
        if runs:
            self._redraw(f"{self._place(step)} {step.title}")

    def _progress(self, text: str) -> None:
        if step := self._step:
            text = f"{self._place(step)} {step.title}: {text}"
        self._redraw(text)
        if not self._live and time.monotonic() - self._progressed > _LOGGED_PROGRESS_SECONDS:
            self._progressed = time.monotonic()
            print(text)

    def _redraw(self, text: str) -> None:
        if self._live:
            width = max(0, shutil.get_terminal_size().columns - 1)
            while width_of(text) > width:
                text = text[:-1]
            print(f"\r{'':{width}}\r{text}", end="", file=sys.__stdout__, flush=True)
