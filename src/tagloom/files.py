"""Atomic writes: a reader sees the old output or the whole new one."""

import hashlib
import json
import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO


def _draft_of(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{os.getpid()}.tmp")


def put_in_place(draft: Path, path: Path) -> None:
    """Replace `path`, and keep its mode: its owner may have closed it to others."""
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a draft file's path, which replaces `path` if the block ends well."""
    draft = _draft_of(path)
    if path.exists():  # so that the draft is never open to more people than the file
        draft.touch(path.stat().st_mode & 0o777 | 0o600)
    try:
        yield draft
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open a text file for an atomic write. Line ends are written as given."""
    with atomic_path(path) as draft, draft.open("w", encoding=encoding, newline="") as stream:
        yield stream


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a draft folder, which replaces `path` and all it holds if the block ends well."""
    draft = _draft_of(path)
    draft.mkdir(path.stat().st_mode & 0o777 | 0o700 if path.exists() else 0o777)
    try:
        yield draft
        if path.exists():
            shutil.rmtree(path)
        draft.replace(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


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
    """As a person would type it in a shell."""
    try:
        return shlex.quote(os.path.relpath(path))
    except ValueError:  # it is on another of Windows's drives
        return shlex.quote(str(path))
