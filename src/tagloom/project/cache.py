"""DVC's cache, read directly: importing DVC takes longer than most stages do."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from configobj import ConfigObj, ConfigObjError  # type: ignore[import-untyped]
from platformdirs import site_config_dir, user_config_dir

from tagloom.core.errors import TagloomError
from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.core.translation import tr


def md5_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from (each for each in sorted([path, *path.rglob("*")]) if each.is_file())


def _cache_folder(project: Layout) -> Path:
    """By the nearest of DVC's settings files that names one."""
    user = os.environ.get("DVC_GLOBAL_CONFIG_DIR") or user_config_dir("dvc", "iterative")
    system = os.environ.get("DVC_SYSTEM_CONFIG_DIR") or site_config_dir("dvc", "iterative")
    own = [project.dvc / "config.local", project.dvc / "config"]
    for path in (*own, Path(user, "config"), Path(system, "config")):
        settings = ConfigObj(str(path), encoding="utf-8", interpolation=False)
        if named := settings.get("cache", {}).get("dir"):
            return path.parent / Path(named).expanduser()
    return project.dvc / "cache"


class Cache:
    def __init__(self, project: Layout) -> None:
        try:
            self.folder = _cache_folder(project)
        except ConfigObjError as error:
            raise TagloomError(
                tr(
                    "One of DVC's settings files is damaged ({error}). `dvc config --list` "
                    "names it.",
                    error=error,
                )
            ) from None
        # Other projects may need what is in a cache outside this one.
        self.is_own = self.folder.resolve().is_relative_to(project.root.resolve())

    def place_of(self, md5: str) -> Path:
        return self.folder / "files/md5" / md5[:2] / md5[2:]

    def folders_with(self, name: str) -> Iterator[str]:
        """The hash of each stored folder that has a file of this name at its top."""
        for place in self.folder.glob("files/md5/*/*.dir"):
            if any(each["relpath"] == name for each in read_json(place)):
                yield place.parent.name + place.name

    def objects_of(self, md5: str) -> set[str]:
        """A file's hash, or a folder's with those of its files."""
        listed = md5.endswith(".dir") and self.place_of(md5).is_file()
        return {md5, *(each["md5"] for each in (read_json(self.place_of(md5)) if listed else ()))}
