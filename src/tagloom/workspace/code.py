"""A project's copy of Tagloom's stages and library, and bringing it up to date."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import count
from pathlib import Path

from tagloom.errors import TagloomError
from tagloom.files import atomic_path, read_json, write_json

FORMAT_VERSION = 1
MARKER = "tagloom-project.json"  # the format's version, and the hash of each file as laid out

_PACKAGE = Path(__file__).resolve().parent.parent
_BUNDLED = "_project"
_FOLDERS = ("stages/", "src/tagloom/")


@dataclass
class Changes:
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # edited, and unchanged in this release
    set_aside: dict[str, str] = field(default_factory=dict)  # edited file -> where the edit is now


def template_folder() -> Path:
    """Where dvc.yaml, params.yaml, stages/ and data/ are: in the wheel, or in the checkout."""
    for folder in (_PACKAGE / _BUNDLED, _PACKAGE.parent.parent):
        if (folder / "dvc.yaml").is_file():
            return folder
    raise TagloomError("This copy of Tagloom lacks its pipeline files. Install it again.")


def installed_code() -> dict[str, bytes]:
    template = template_folder()
    return {
        "dvc.yaml": (template / "dvc.yaml").read_bytes(),
        **dict(_files(template / "stages", "stages")),
        **dict(_files(_PACKAGE, "src/tagloom")),
    }


def _files(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        skipped = any(p in (_BUNDLED, "__pycache__") or p.startswith(".") for p in name.parts)
        if path.is_file() and not skipped:
            yield f"{prefix}/{name.as_posix()}", path.read_bytes()


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def laid_out_hashes(root: Path) -> dict[str, str]:
    """What `init` last wrote in a project whose format this Tagloom knows."""
    path = root / MARKER
    try:
        record = read_json(path)
        if record["version"] > FORMAT_VERSION:
            raise TagloomError(
                f"{root} has project format version {record['version']}, and this Tagloom reads "
                f"up to version {FORMAT_VERSION}. Upgrade Tagloom to use it."
            )
        hashes = dict(record["files"])
        if not all(map(_is_code, hashes)):
            raise ValueError("a file outside the code folders")
    except (ValueError, KeyError, TypeError):
        raise TagloomError(f"{path} is damaged. Restore it: git checkout -- {MARKER}") from None
    return hashes


def _is_code(name: str) -> bool:
    return name == "dvc.yaml" or (name.startswith(_FOLDERS) and ".." not in Path(name).parts)


def is_out_of_date(root: Path) -> bool:
    if not (root / MARKER).exists():
        return False
    return laid_out_hashes(root) != {name: _hash(each) for name, each in installed_code().items()}


def update_project(root: Path) -> Changes:
    """Refresh the code. Settings, data, results and files that the user added stay."""
    if not (root / MARKER).is_file():
        raise TagloomError(
            f"{root} has no {MARKER}, so `tagloom init` did not make it. "
            "Run `tagloom init --update` in a project, or give the project's folder."
        )
    return write_code(root, laid_out_hashes(root))


def write_code(root: Path, earlier: dict[str, str]) -> Changes:
    code, changes = installed_code(), Changes()
    hashes = {name: _hash(content) for name, content in code.items()}
    for name in sorted(code.keys() | earlier.keys()):
        path = root / name
        present = _hash(path.read_bytes()) if path.is_file() else None
        if present == hashes.get(name):
            continue
        if present not in (None, earlier.get(name)):
            if earlier.get(name) == hashes.get(name):
                changes.kept.append(name)
                continue
            changes.set_aside[name] = _set_aside(path).relative_to(root).as_posix()
        if name in code:
            with atomic_path(path) as draft:
                draft.write_bytes(code[name])
            changes.written.append(name)
        else:
            path.unlink(missing_ok=True)
            changes.removed.append(name)
    record = {"version": FORMAT_VERSION, "tagloom": version("tagloom"), "files": hashes}
    write_json(root / MARKER, record)
    return changes


def _set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.edited-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))
