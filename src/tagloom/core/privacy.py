"""What is made from a private file is as private, by the umask, which DVC and stages inherit."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tagloom.core.layout import Layout

GROUP, OTHERS = 0o070, 0o007


def _statuses(path: Path) -> Iterator[os.stat_result]:
    """Of a file, or of a folder and all in it that is not hidden. A pipe's mode says nothing."""
    with suppress(OSError):  # whoever reads it will say what is wrong
        status = path.stat()
        if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
            yield status
        for inner in path.iterdir() if stat.S_ISDIR(status.st_mode) else ():
            if not inner.name.startswith(".") and not (inner.is_symlink() and inner.is_dir()):
                yield from _statuses(inner)


def _group_of_new_files(folder: Path) -> int:
    status = next(each for each in (folder, *folder.absolute().parents) if each.exists()).stat()
    return status.st_gid if status.st_mode & stat.S_ISGID else os.getegid()


def kept_out(inputs: Iterable[Path], folder: Path) -> int:
    """The mode bits that a file in `folder` must lack, if it is made from these inputs."""
    bits = 0
    for status in (each for path in inputs for each in _statuses(path)):
        if not status.st_mode & stat.S_IROTH:
            bits = OTHERS
            if not status.st_mode & stat.S_IRGRP or status.st_gid != _group_of_new_files(folder):
                return GROUP | OTHERS
    return bits


@contextmanager
def private_as(inputs: Iterable[Path], folder: Path) -> Iterator[int]:
    """What the block makes in `folder` is closed to whom an input is. Yields those bits."""
    bits = kept_out(inputs, folder)
    usual = os.umask(GROUP | OTHERS)  # the only way to read it is to set it
    os.umask(usual | bits)
    try:
        yield bits
    finally:
        os.umask(usual)


@contextmanager
def private_project(project: Layout, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """A project is as private as its data, and as any other file that is brought into it."""
    with private_as([project.data, *inputs], project.root) as bits:
        # DVC makes each file in its cache readable by all, so only the folder can guard it.
        for folder in project.with_text:
            if folder.is_dir() and folder.stat().st_mode & bits:
                _close(folder, bits)
        yield


def _close(folder: Path, bits: int) -> None:
    """The folder comes last, so that a command that is killed here is finished by the next."""
    for path in [*(each for each in folder.rglob("*") if not each.is_symlink()), folder]:
        path.chmod(stat.S_IMODE(path.stat().st_mode) & ~bits)


def is_open_to(bits: int, folder: Path) -> bool:
    """Whether any of those people can enter the folder."""
    whole = folder.resolve()
    modes = [each.stat().st_mode for each in (whole, *whole.parents) if each.exists()]
    return whole.exists() and all(mode & bits & 0o011 for mode in modes)
