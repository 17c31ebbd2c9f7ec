"""A private folder for drafts, which goes however the command ends."""

import secrets
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from tagloom.core.files import remove

_NAME = ".tagloom-{}.tmp"
_IN_USE = ".in-use"
# A killed process cannot tidy up, so this one waits for the pipe from it to close.
_SWEEPER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(parent)
    folder = parent.resolve() / _NAME.format(secrets.token_hex(4))
    with _sweeper_of(folder), exit_on_terminate():
        try:
            # Made with mode 700, it would hand Windows's owner-only rights on to the outputs.
            folder.mkdir()
            with suppress(OSError):  # a memory stick or a network share may have no modes
                folder.chmod(folder.stat().st_mode & ~0o077)
            with FileLock(folder / _IN_USE):
                yield folder
        finally:
            with suppress(OSError):  # on Windows a file may still be open; the sweeper waits
                remove(folder)


@contextmanager
def _sweeper_of(folder: Path) -> Iterator[None]:
    sweeper = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _SWEEPER, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield
    finally:
        if not folder.exists():
            sweeper.kill()
            sweeper.communicate()


def _remove_abandoned(parent: Path) -> None:
    """A power cut stops the sweeper too."""
    for folder in parent.glob(_NAME.format("[0-9a-f]" * 8)):
        with suppress(OSError):  # it is in use, or it is another user's
            if not folder.is_symlink() and (folder / _IN_USE).is_file():
                with FileLock(folder / _IN_USE, timeout=0):
                    pass
                remove(folder)


@contextmanager
def exit_on_terminate() -> Iterator[None]:
    """SIGTERM leaves the block as an exception does, so that every `finally` runs."""
    if threading.current_thread() is not threading.main_thread():  # only it may set a handler
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
