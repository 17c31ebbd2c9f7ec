"""A project's corpus files: copied under data/, tracked by DVC, and kept out of git."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from tagloom.files import read_json, write_json
from tagloom.workspace.tools import dvc, git

DATA = "data"
_ORIGINS = ".tagloom/origins.json"  # local only, as it holds this machine's paths


def copy_in(root: Path, source: Path, name: str) -> str:
    """Copy a file or folder to data/NAME, a path that YAML, DVC and a shell all take as it is."""
    suffix = source.suffix if re.fullmatch(r"\.(?!dvc$|tmp$)[A-Za-z0-9]+", source.suffix) else ""
    relative = f"{DATA}/{name}{suffix if source.is_file() else ''}"
    if source.is_file():
        (root / DATA).mkdir(exist_ok=True)
        shutil.copyfile(source, root / relative)
    for path in _files_in(source):
        copy = root / relative / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return relative


def _files_in(folder: Path) -> list[Path]:
    """Without hidden ones: DVC would not track a folder that holds a .git."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )


def track(root: Path, paths: Iterable[str]) -> None:
    """`dvc add` each path under data/ that neither DVC nor git tracks yet."""
    new = {
        entry
        for entry in map(_entry_in_data, paths)
        if entry
        and (root / entry).exists()
        and not (root / f"{entry}.dvc").exists()
        and not any((root / entry).rglob("*.dvc"))
        and not git(root, "ls-files", "--", entry)
    }
    if new:
        dvc(root, "add", "--quiet", "--no-relink", *sorted(new))


def _entry_in_data(path: str) -> str | None:
    parts = Path(path).parts
    return (
        f"{DATA}/{parts[1]}" if len(parts) > 1 and parts[0] == DATA and ".." not in parts else None
    )


def make_editable(root: Path, paths: Iterable[str]) -> None:
    """DVC turns changed data into read-only links to its cache, where an edit would spoil both."""
    linked = {
        entry
        for entry in map(_entry_in_data, paths)
        if entry
        and (root / f"{entry}.dvc").exists()
        and any(
            path.is_file() and path.stat().st_nlink > 1
            for path in (root / entry, *_files_in(root / entry))
        )
    }
    if linked:
        dvc(root, "unprotect", "--quiet", *sorted(linked))


def note_origins(root: Path, origins: Mapping[str, Path]) -> None:
    records = {
        copy: {"source": str(source.resolve()), "hash": _content_hash(source)}
        for copy, source in origins.items()
    }
    write_json(root / _ORIGINS, records)


def edited_originals(root: Path, paths: Iterable[str]) -> dict[str, Path]:
    """Copies whose original has changed since `init`: the user may think that it counts."""
    records = read_json(root / _ORIGINS) if (root / _ORIGINS).is_file() else {}
    edited = {}
    for copy in paths:
        if copy in records and (source := Path(records[copy]["source"])).exists():
            now = _content_hash(source)
            if now != records[copy]["hash"] and now != _content_hash(root / copy):
                edited[copy] = source
    return edited


def _content_hash(path: Path) -> str:
    digest = hashlib.sha256()
    for each in [path] if path.is_file() else _files_in(path):
        with each.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
