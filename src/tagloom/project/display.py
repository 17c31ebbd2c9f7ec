"""Turns DVC's output into a line for each step."""

import re
import shutil
import sys
import time
from collections import deque
from collections.abc import Mapping
from typing import TextIO

from tagloom.core.events import parse
from tagloom.core.widths import padded, width_of

_STAGE = re.compile(r"Running stage '(.+)':|Stage '(.+)' (?:didn't change|is cached).*")
_LOGGED_PROGRESS_SECONDS = 30


class Display:
    def __init__(self, steps: Mapping[str, str | None], log: TextIO, verbose: bool) -> None:
        self._titles = {name: title for name, title in steps.items() if title}
        self._log, self._verbose = log, verbose
        self._live = sys.stdout.isatty() and not verbose
        self._step: str | None = None  # the line of the one that is running
        self._notices: list[str] = []  # shown under that line, once it is done
        self._started = self._progressed = 0.0
        self._reached = self.unchanged = 0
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
            self._notices.append(text)
        if stage := _STAGE.fullmatch(text):
            self._begin(stage[1] or stage[2], runs=bool(stage[1]))
        elif text:
            self.last_lines.append(text)

    def finish(self, how: str | None = None) -> None:
        """End the running step's line, with its time unless `how` says otherwise."""
        self._redraw("")
        if self._step and not self._verbose:
            minutes, seconds = divmod(round(time.monotonic() - self._started), 60)
            print(f"{self._step} {how or f'{minutes}:{seconds:02}'}")
        for notice in self._notices:
            print(f"  {notice}")
        self._step, self._notices = None, []

    def _begin(self, name: str, *, runs: bool) -> None:
        self.finish()
        self.last_lines.clear()
        if name in self._titles:
            self._reached += 1
            self.unchanged += not runs
            if runs:
                width, total = max(map(width_of, self._titles.values())), str(len(self._titles))
                title = padded(self._titles[name], width)
                self._step = f"[{self._reached:{len(total)}}/{total}] {title} "
                self._started = self._progressed = time.monotonic()
                self._redraw(self._step)

    def _progress(self, text: str) -> None:
        self._redraw(f"{self._step or ''} {text}")
        if not self._live and time.monotonic() - self._progressed > _LOGGED_PROGRESS_SECONDS:
            self._progressed = time.monotonic()
            print(f"{self._step or ''} {text}")

    def _redraw(self, text: str) -> None:
        if self._live:
            width = max(0, shutil.get_terminal_size().columns - 1)
            while width_of(text) > width:
                text = text[:-1]
            print(f"\r{'':{width}}\r{text}", end="", file=sys.__stdout__, flush=True)
