"""A user's file as text, within the limits on size."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from tagloom.errors import TagloomError

MAX_FILE_BYTES = 1_000_000_000
MAX_LINE_CHARACTERS = 1_000_000
BYTE_ORDER_MARK = "\ufeff"


def bad_input(file: str | Path, line: int, message: str) -> TagloomError:
    return TagloomError(f"{file}, line {line}: {message}" if line else f"{file}: {message}")


def shown(value: object) -> str:
    """A value from a file, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES:,} bytes"
        raise bad_input(path, 0, f"the file is over the limit of {limit}. Split it into parts.")


def _undecodable_line(path: Path, encoding: str) -> int:
    # A stream's error counts from the start of its buffer, not of the file.
    try:
        path.read_bytes().decode(encoding)
    except UnicodeDecodeError as error:
        return error.object.count(b"\n", 0, error.start) + 1
    return 0


@contextmanager
def _opened(path: Path, encoding: str, newline: str | None) -> Iterator[TextIO]:
    check_size(path)
    try:
        with path.open(encoding=encoding, newline=newline) as stream:
            yield stream
    except UnicodeError:
        raise bad_input(
            path,
            _undecodable_line(path, encoding),
            f"the text is not {encoding.upper()}. Name its encoding with --encoding (`encoding` "
            "in params.yaml), such as cp932, cp1252 or utf-16, or save the file as UTF-8.",
        ) from None


def read_text(path: Path, encoding: str, characters: int = -1) -> str:
    """The text as it stands, with its byte-order mark and line ends."""
    with _opened(path, encoding, newline="") as stream:
        return stream.read(characters)


def read_lines(path: Path, encoding: str, limit: int | None = None) -> Iterator[tuple[int, str]]:
    """Each line's number and text, without its line end or the file's byte-order mark."""
    limit = limit or MAX_LINE_CHARACTERS
    with _opened(path, encoding, newline=None) as stream:
        for number, raw in enumerate(iter(partial(stream.readline, limit + 1), ""), 1):
            line = raw.removesuffix("\n")
            if len(line) > limit:
                message = f"the line is over the limit of {limit:,} characters. Split it."
                raise bad_input(path, number, message)
            yield number, line.removeprefix(BYTE_ORDER_MARK) if number == 1 else line


def brat_pair(path: Path) -> list[Path]:
    """Those of the .txt and .ann files with this file's name that exist."""
    spellings = ([path.with_suffix(s), path.with_suffix(s.upper())] for s in (".txt", ".ann"))
    return [found for each in spellings if (found := next(filter(Path.exists, each), None))]


def files_under(folder: Path, *suffixes: str) -> list[Path]:
    """In name order, at any depth, without hidden files such as macOS's `._` companions."""
    depth = len(folder.parts)
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes
        and not any(part.startswith(".") for part in path.parts[depth:])
        and path.is_file()
    )
