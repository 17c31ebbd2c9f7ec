"""DVC's cache, read directly: importing DVC takes longer than most stages do."""

import hashlib
from collections.abc import Iterable, Iterator
from configparser import ConfigParser
from pathlib import Path
from shutil import copyfile

from tagloom.files import read_json
from tagloom.layout import Layout


def md5_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from (each for each in sorted([path, *path.rglob("*")]) if each.is_file())


class Cache:
    def __init__(self, project: Layout) -> None:
        home, config = project.root / ".dvc", ConfigParser(interpolation=None)
        config.read([home / "config", home / "config.local"], encoding="utf-8")
        named = config.get("cache", "dir", fallback="cache").strip("'\"")
        self.folder = home / Path(named).expanduser()

    def place_of(self, md5: str) -> Path:
        return self.folder / "files/md5" / md5[:2] / md5[2:]

    def objects_of(self, md5: str) -> set[str]:
        """A file's hash, or a folder's with those of its files."""
        listed = md5.endswith(".dir") and self.place_of(md5).is_file()
        return {md5, *(each["md5"] for each in (read_json(self.place_of(md5)) if listed else ()))}

    def detach(self, path: Path) -> None:
        """Make a link to the cache a plain file, which a person can edit with no harm to it."""
        if path.stat().st_nlink == 1:
            return
        if not self.place_of(md5_of(path)).exists():
            # It was edited through the link, so the cache holds it under its old hash.
            for each in self.folder.glob("files/md5/*/*"):
                if each.samefile(path):
                    each.chmod(0o644)
                    each.unlink()
        draft = copyfile(path, path.with_name(f".{path.name}.tmp"))
        draft.replace(path)
