"""Saves what people wrote among the outputs, which DVC deletes or restores without a word."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from filecmp import cmp
from itertools import count
from pathlib import Path

from tagloom.core.files import atomic_path
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.project.cache import Cache, files_in, md5_of

_NOT_WRITING = (".safetensors", ".tmp")
_LEFT_BY_VIEWERS = (".DS_Store", "~$", ".~lock.")  # by macOS, Excel and LibreOffice


def _place_for(project: Layout, path: Path) -> Path:
    """The first name under set-aside/ that is free, or that holds this very content."""
    first = project.set_aside / path.relative_to(project.root)
    names = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
    return next(name for name in names if not name.exists() or cmp(name, path, shallow=False))


def set_aside(project: Layout, path: Path) -> str:
    """Copy a file to where nothing overwrites it. Returns that place."""
    place = _place_for(project, path)
    with atomic_path(place) as draft:
        shutil.copyfile(path, draft)
    return place.relative_to(project.root).as_posix()


def set_edits_aside(project: Layout) -> Iterator[str]:
    """A file is a person's if DVC knows no such content. Yields a notice for each new one."""
    cache = Cache(project)
    locks = files_in([project.lock, project.last_lock])  # the first may be torn
    lock = "".join(path.read_text("utf-8", "replace") for path in locks)
    for output in project.for_people:
        hashes = {
            path: md5_of(path)
            for path in files_in([output])
            if path.suffix not in _NOT_WRITING and not path.name.startswith(_LEFT_BY_VIEWERS)
        }
        # Outputs that are kept in git are not in the cache, and the lock hashes a folder whole.
        listing = [{"md5": md5, "relpath": path.name} for path, md5 in hashes.items()]
        if hashlib.md5(json.dumps(listing).encode(), usedforsecurity=False).hexdigest() in lock:
            continue
        for path, md5 in hashes.items():
            is_known = md5 in lock or cache.place_of(md5).exists()
            if not is_known and not _place_for(project, path).exists():
                yield tr(
                    "{path} is not as a run wrote it, and a run replaces it. Your version is "
                    "{copy}.",
                    path=path.relative_to(project.root).as_posix(),
                    copy=set_aside(project, path),
                )
