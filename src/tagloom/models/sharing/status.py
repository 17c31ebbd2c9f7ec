"""Whether sharing runs. Every sharing output says so in status.json, even when it is off."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tagloom.core.files import atomic_folder, read_json, write_json
from tagloom.core.messages import Message
from tagloom.corpus.prepared import Prepared

FORMAT_VERSION = 2
STATUS_FILE = "status.json"


def reason_to_skip(enabled: bool, a: Prepared, b: Prepared) -> Message | None:
    if not enabled:
        return Message("disabled")
    if not b.sizes["train"]["sentences"]:
        return Message("no_second_corpus")
    if a.language != b.language:
        return Message("languages_differ", {"a": a.language, "b": b.language})
    return None


def write_skipped(folder: Path, reason: Message) -> None:
    with atomic_folder(folder) as draft:
        status = {"version": FORMAT_VERSION, "active": False} | reason.record()
        write_json(draft / STATUS_FILE, status)


def why_off(folder: Path) -> Message | None:
    status = read_json(folder / STATUS_FILE)
    return None if status["active"] else Message(status["code"], status["values"])


def skipped_after(previous: Path, folder: Path) -> bool:
    """Whether sharing was off in `previous`. If so, `folder` now says the same."""
    if reason := why_off(previous):
        write_skipped(folder, reason)
    return reason is not None


@contextmanager
def active_folder(folder: Path) -> Iterator[Path]:
    with atomic_folder(folder) as draft:
        write_json(draft / STATUS_FILE, {"version": FORMAT_VERSION, "active": True})
        yield draft
