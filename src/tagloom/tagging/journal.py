"""The folder beside an output in which a run keeps its progress, so that it can resume."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tagloom.core.errors import TagloomError
from tagloom.core.files import remove
from tagloom.core.stored import StoredFormat
from tagloom.core.translation import marked, tr
from tagloom.tagging.guesses import ChunkGuesses

# Version 1 had only each span's place, label and score. Its lines are read as they are.
_RUN_FILE = StoredFormat(2, marked("Add --restart to discard the unfinished run."))
SUFFIX = ".tagloom-resume"


class Journal:
    """A line of guesses for each tagged chunk. It holds no text: a resume reads the input again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._run = folder / "run.json"
        self._chunks = folder / "chunks.jsonl"

    @property
    def has_progress(self) -> bool:
        return self._chunks.exists() and self._chunks.stat().st_size > 0

    def begin(self, model: str, source: str, restart: bool) -> int:
        """Start, or resume a run with the same fingerprints. Returns the chunks already done."""
        if restart or not self.has_progress:
            self._chunks.write_bytes(b"")
        else:
            self._check_same_run(model, source)
        _RUN_FILE.write(self._run, {"model": model, "input": source})
        done = size = 0
        with self._chunks.open("r+b") as stream:
            for line in stream:
                if not _is_whole(line):
                    break
                done, size = done + 1, size + len(line)
            stream.truncate(size)
        return done

    def _check_same_run(self, model: str, source: str) -> None:
        earlier = _RUN_FILE.load(self._run, dict)
        if earlier.get("model") != model:
            problem = tr("{folder} holds an unfinished run with another model.", folder=self.folder)
        elif earlier.get("input") != source:
            problem = tr("{folder} holds an unfinished run of another input.", folder=self.folder)
        else:
            return
        advice = tr("Repeat the earlier command to resume it, or add --restart to discard it.")
        raise TagloomError(f"{problem} {advice}")

    def forget(self) -> None:
        self._chunks.unlink(missing_ok=True)
        self._run.unlink(missing_ok=True)

    def replay(self) -> Iterator[ChunkGuesses]:
        with self._chunks.open("rb") as stream:
            yield from map(ChunkGuesses.from_line, stream)

    def record(self, found: ChunkGuesses) -> None:
        with self._chunks.open("ab") as stream:
            stream.write(found.line())


def _is_whole(line: bytes) -> bool:
    """A kill or a power cut can leave the last lines torn."""
    try:
        json.loads(line)
    except ValueError:
        return False
    return line.endswith(b"\n")


@contextmanager
def open_journal(output: Path) -> Iterator[Journal]:
    """Hold the output for this run alone. The folder outlasts only an interrupted run."""
    journal = Journal(output.with_name(output.name + SUFFIX))
    journal.folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(journal.folder / "lock", timeout=0)  # the system frees it after a kill
    try:
        lock.acquire()
    except Timeout:
        raise TagloomError(
            tr(
                "Another `tagloom tag` is writing {output}. Wait for it, or choose another output.",
                output=output,
            )
        ) from None
    finished = False
    try:
        remove(journal.folder / "scratch")  # Earlier releases left drafts of the output there.
        yield journal
        finished = True
    finally:
        if discard := finished or not journal.has_progress:
            journal.forget()
        lock.release()  # first, since Windows removes no folder that holds an open file
        if discard:
            with suppress(OSError):  # another run has begun in it
                Path(lock.lock_file).unlink(missing_ok=True)
                journal.folder.rmdir()
