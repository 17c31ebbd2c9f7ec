"""Copies a user's corpora into a new project, and remembers where they came from."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from tagloom.core.files import read_json, write_json
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.formats.containers.files import name_of
from tagloom.formats.containers.folders import PARTS_SUFFIX, brat_pair, files_under, name_in
from tagloom.project.data import DATA
from tagloom.project.request import CorpusFile


def take_in(
    root: Path, corpora: Sequence[CorpusFile]
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """Returns the `files` of each section of params.yaml, and lines that say what was read."""
    files: dict[str, dict[str, str]] = {}
    by_split: dict[tuple[str, str], list[CorpusFile]] = {}
    for source in corpora:
        by_split.setdefault((source.section, source.split), []).append(source)
    origins, lines = {}, []
    for (section, split), sources in by_split.items():
        name = split if section == "corpus" else f"other-{split}"
        for number, source in enumerate(sources, 1):
            # DVC takes one path for a split, so several go into a folder that reads as them all.
            part = f"{name}{PARTS_SUFFIX}/{number:0{len(str(len(sources)))}}"
            copy = copy_in(root, source.path, part if sources[1:] else name)
            origins[copy] = source.path
            lines.append(
                tr(
                    "{copy}: a copy of {path} ({description})",
                    copy=copy,
                    path=name_of(source.path),
                    description=source.description,
                )
            )
            lines += [f"  {line}" for line in source.remarks]
        files.setdefault(section, {})[split] = (
            f"{DATA}/{name}{PARTS_SUFFIX}" if sources[1:] else copy
        )
    note_origins(root, origins)
    return files, lines


def copy_in(root: Path, source: Path, name: str) -> str:
    """Copy a file or folder to data/NAME, a path that YAML, DVC and a shell all take as it is."""
    suffix = source.suffix if re.fullmatch(r"\.(?!dvc$|tmp$)[A-Za-z0-9]+", source.suffix) else ""
    if source.is_dir():
        relative = f"{DATA}/{name}{suffix if suffix == PARTS_SUFFIX else ''}"
        copies = {name_in(source, path): path for path in files_under(source)}
    elif suffix.lower() in (".txt", ".ann") and (pair := brat_pair(source))[1:]:
        relative = f"{DATA}/{name}"
        copies = {name_of(path.name): path for path in pair}
    else:
        relative, copies = f"{DATA}/{name}{suffix}", {"": source}
    for inner, path in copies.items():
        (root / relative / inner).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, root / relative / inner)
    return relative


def note_origins(root: Path, origins: Mapping[str, Path]) -> None:
    records = {
        copy: {"source": name_of(source.resolve()), "hash": _content_hash(source)}
        for copy, source in origins.items()
    }
    write_json(Layout(root).origins, records)


def edited_originals(root: Path, paths: Iterable[str]) -> dict[str, Path]:
    """Copies whose original has changed since `init`: the user may think that it counts."""
    noted = Layout(root).origins
    records = read_json(noted) if noted.is_file() else {}
    edited = {}
    used = set(paths)
    for copy in records:
        is_used = copy in used or copy.rpartition("/")[0] in used
        if is_used and (source := Path(records[copy]["source"])).exists():
            now = _content_hash(source)
            if now != records[copy]["hash"] and now != _content_hash(root / copy):
                edited[copy] = source
    return edited


def _content_hash(path: Path) -> str:
    digest = hashlib.sha256()
    for each in files_under(path) if path.is_dir() else [path] * path.is_file():
        with each.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
