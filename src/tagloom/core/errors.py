"""The errors that users are meant to read."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tagloom.core.shell import quoted
from tagloom.core.translation import marked, tr

STANDARD_INPUT_NAME = marked("standard input")
_NO_ROOM = re.compile(
    r"No space left on device|File too large|Dis[ck] quota exceeded|Out of diskspace"
    r"|(WinError|os error) 112\b|IO_ENOSPC|IO_EFBIG"
)
_IN_USE = re.compile(r"\[WinError 32\].*?: ['\"](.+?)['\"](?: -> |$)", re.MULTILINE)


class TagloomError(Exception):
    """Bad input or settings. The message says where, why, and what to do next."""


class NoRoomError(TagloomError):
    def __init__(self, path: Path | str) -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return tr(
            "There is no space left to write {path}: the disk is full, or a quota or size limit "
            "is reached. Free some space, and repeat the command.",
            path=self.args[0],
        )


class InUseError(TagloomError):
    def __init__(self, path: Path | str) -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return tr(
            "{path} cannot be replaced: it is open in Excel or another program, or it is "
            "read-only. Close it, and repeat the command.",
            path=self.args[0],
        )


def failure_to_write(said: str, place: Path | str) -> TagloomError | None:
    """Told by the words, since DVC, git and libraries in other languages pass on nothing else."""
    if _NO_ROOM.search(said):
        return NoRoomError(place)
    if in_use := _IN_USE.search(said):
        return InUseError(in_use[1].replace("\\\\", "\\"))
    return None


def explained(error: Exception) -> Exception:
    if isinstance(error, OSError):
        return failure_to_write(str(error), error.filename or tr("the output")) or error
    return error


@contextmanager
def room_for(path: Path) -> Iterator[None]:
    """A full disk in the block is reported as that, with a path that the user knows."""
    try:
        yield
    except NoRoomError as error:
        is_draft = any(part.endswith(".tmp") for part in Path(error.args[0]).parts)
        raise NoRoomError(path if is_draft else error.args[0]) from None
    except Exception as error:
        if not isinstance(error, TagloomError) and _NO_ROOM.search(str(error)):
            raise NoRoomError(path) from None
        raise


@dataclass(frozen=True, slots=True)
class Option:
    """A reading option that a message advises, by its key in params.yaml."""

    key: str
    value: object = None


Naming = Callable[[Option], str]  # each command, and params.yaml, has its own names for options


def as_flag(option: Option, flag: str | None = None) -> str:
    flag = flag or ("--from" if option.key == "format" else f"--{option.key}".replace("_", "-"))
    if option.value is None or option.value is True:
        return flag
    return f"{flag} {quoted(str(option.value))}"


def as_key(option: Option, section: str = "") -> str:
    key = f"{section}.{option.key}" if section else option.key
    if option.value is None:
        return key
    return f"`{key}: {'true' if option.value is True else option.value}`"


def filled(template: str, values: Mapping[str, object], naming: Naming) -> str:
    """A list of options offers a choice, and a tuple asks for them all."""

    def spelt(value: object) -> object:
        if isinstance(value, list | tuple):
            return (tr(" or ") if isinstance(value, list) else tr(" and ")).join(map(naming, value))
        return naming(value) if isinstance(value, Option) else value

    return template.format_map({name: spelt(value) for name, value in values.items()})


class InputError(TagloomError):
    """A fault in a file or a reading option. With `values`, `cause` is their template."""

    def __init__(
        self, cause: str, values: Mapping[str, object] | None = None, file: str = "", line: int = 0
    ) -> None:
        super().__init__(cause, values, file, line)
        self.cause, self.values, self.file, self.line = cause, values or {}, file, line
        self.naming: Naming = as_flag

    def __str__(self) -> str:
        cause = filled(self.cause, self.values, self.naming) if self.values else self.cause
        if not self.file:
            return cause
        file = tr(self.file) if self.file == STANDARD_INPUT_NAME else self.file
        return (
            tr("{file}, line {line}: {cause}", file=file, line=self.line, cause=cause)
            if self.line
            else f"{file}: {cause}"
        )


@contextmanager
def options_named(naming: Naming) -> Iterator[None]:
    """Errors from the block name their options in the caller's way."""
    try:
        yield
    except InputError as error:
        error.naming = naming
        raise
