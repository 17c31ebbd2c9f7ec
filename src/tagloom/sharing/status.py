"""Whether sharing runs. Every sharing output says so in status.json, even when it is off."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tagloom.files import atomic_folder, read_json, write_json

STATUS_FILE = "status.json"
DISABLED = "`sharing.enabled` is false"
NO_SECOND_CORPUS = "there is no second corpus (`other.files`)"


def reason_to_skip(enabled: bool, prepared: Path) -> str | None:
    if not enabled:
        return DISABLED
    a, b = (read_json(prepared / side / "info.json") for side in "ab")
    if not b["sizes"].get("train", {}).get("sentences"):
        return NO_SECOND_CORPUS
    if a["language"] != b["language"]:
        return (
            f"the corpora are in different languages ({a['language']} and {b['language']}). "
            "If that is wrong, set `corpus.language` and `other.language`"
        )
    return None


def write_skipped(folder: Path, reason: str) -> None:
    with atomic_folder(folder) as draft:
        write_json(draft / STATUS_FILE, {"active": False, "reason": reason})


def skipped_after(previous: Path, *folders: Path) -> bool:
    """Whether sharing was off in `previous`. If so, `folders` now say the same."""
    status = read_json(previous / STATUS_FILE)
    if not status["active"]:
        for folder in folders:
            write_skipped(folder, status["reason"])
    return not status["active"]


@contextmanager
def active_folder(folder: Path) -> Iterator[Path]:
    with atomic_folder(folder) as draft:
        write_json(draft / STATUS_FILE, {"active": True})
        yield draft
