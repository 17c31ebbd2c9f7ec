"""Migrates a project whose files DVC kept as hard links into its cache.

A write through such a link changes the stored version too.
"""

import re
import shutil
import stat
from pathlib import Path

from tagloom.core.files import atomic_path, remove
from tagloom.core.layout import Layout
from tagloom.project.cache import Cache, files_in, md5_of

CACHE_TYPE = "reflink,copy"
_LINKING_TYPE = re.compile(rb"reflink, ?hardlink, ?copy")


def stop_linking(project: Layout) -> bool:
    """Returns whether there was anything to do. The setting changes last, in case of a kill."""
    config = project.dvc / "config"
    if not config.is_file() or not _LINKING_TYPE.search(settings := config.read_bytes()):
        return False
    cache = Cache(project)
    # Nobody edits vectors, and copies of them could fill the disk.
    vectors = {path.stat().st_ino for path in files_in([project.vectors, project.vectors_in_use])}

    def is_link(path: Path) -> bool:
        return path.stat().st_nlink > 1 and path.stat().st_ino not in vectors

    # The cache's side frees the models that `history --get` has handed out, wherever they are.
    for place in filter(is_link, files_in([cache.folder / "files/md5"] if cache.is_own else [])):
        if md5_of(place) == place.parent.name + place.stem:
            _make_own_copy(place)
            place.chmod(0o444)
        else:  # it was edited through the link, which keeps the edit
            remove(place)
    for path in files_in([project.data, project.out, project.reports]):
        if not path.is_symlink() and path.stat().st_ino not in vectors:
            if is_link(path):
                _make_own_copy(path)
            elif not path.stat().st_mode & stat.S_IWUSR:
                _allow_writing(path)
    with atomic_path(config) as draft:
        draft.write_bytes(_LINKING_TYPE.sub(CACHE_TYPE.encode(), settings))
    return True


def _allow_writing(path: Path) -> None:
    path.chmod(path.stat().st_mode | stat.S_IWUSR)


def _make_own_copy(path: Path) -> None:
    _allow_writing(path)  # Windows replaces no read-only file
    with atomic_path(path) as draft:
        shutil.copyfile(path, draft)
