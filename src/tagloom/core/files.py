"""Atomic writes: a reader sees the old output or the whole new one."""

import hashlib
import json
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from tagloom.core.errors import InUseError, room_for
from tagloom.core.shell import quoted


def _draft_of(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{os.getpid()}.tmp")


def writer_of(path: Path) -> int | None:
    """The id of the process whose draft this is. None if it is no draft."""
    found = re.fullmatch(r"\..+\.([0-9]{1,7})\.tmp", path.name)
    return int(found[1]) if found else None


def remove(path: Path) -> None:
    """A file, a link or a whole folder, if it is there. A link is never followed."""
    if path.is_dir() and not path.is_symlink():
        with suppress(PermissionError):
            shutil.rmtree(path)
            return
        for each in list(path.iterdir()):
            remove(each)
        path.rmdir()
        return
    try:
        path.unlink(missing_ok=True)
    except PermissionError:  # Windows deletes no read-only file
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
        path.unlink()


def put_in_place(draft: Path, path: Path) -> None:
    """Replace a file or folder. It keeps its mode, but stays closed to whom the draft is."""
    if not path.exists():
        draft.replace(path)
        return
    closed = sum(who for who in (0o070, 0o007) if not draft.stat().st_mode & who)
    draft.chmod(stat.S_IMODE(path.stat().st_mode) & ~closed)
    try:
        if path.is_dir():
            _swap_folder(draft, path)
        else:
            draft.replace(path)
    except PermissionError:
        raise InUseError(path) from None


def _swap_folder(draft: Path, path: Path) -> None:
    """No system replaces a full folder in one step, so the old one stays until the new is in."""
    old = draft.with_name(f".old{draft.name}")
    try:
        path.rename(old)
        draft.rename(path)
    finally:
        if not path.exists():
            old.rename(path)
        remove(old)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a draft file's path, which replaces `path` if the block ends well."""
    with room_for(path):
        draft = _draft_of(path)
        if path.exists():  # so that the draft is never open to more people than the file
            draft.touch(path.stat().st_mode & 0o777 | 0o600)
        try:
            yield draft
            put_in_place(draft, path)
        finally:
            remove(draft)


@contextmanager
def atomic_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open a text file for an atomic write. Line ends are written as given."""
    with atomic_path(path) as draft, draft.open("w", encoding=encoding, newline="") as stream:
        yield stream


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a draft folder, which replaces `path` and all it holds if the block ends well."""
    with room_for(path):
        draft = _draft_of(path)
        remove(draft)  # a killed process may have had the same number
        draft.mkdir(path.stat().st_mode & 0o777 | 0o700 if path.exists() else 0o777)
        try:
            yield draft
            put_in_place(draft, path)
        finally:
            remove(draft)


def write_json(path: Path, value: object) -> None:
    with atomic_text(path) as stream:
        json.dump(value, stream, ensure_ascii=False, indent=2, allow_nan=False)
        stream.write("\n")


def read_json(path: Path) -> Any:
    """Read a JSON file that Tagloom wrote."""
    return json.loads(path.read_text(encoding="utf-8"))


def digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def typed(path: Path) -> str:
    """As a person would type it in this system's shell."""
    try:
        name = os.path.relpath(path)
    except ValueError:  # it is on another of Windows's drives
        name = str(path)
    return quoted(os.curdir + os.sep + name if name.startswith("-") else name)
