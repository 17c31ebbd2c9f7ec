"""A user's file as text, within the limits on size."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO

from tagloom.core.errors import STANDARD_INPUT_NAME, InputError, Option
from tagloom.core.translation import tr

MAX_FILE_BYTES = 1_000_000_000
MAX_LINE_CHARACTERS = 1_000_000
# A text is cut into words and tagged as a whole, which takes memory for each word.
MAX_TEXT_CHARACTERS = 5_000_000
ZIP_START = b"PK\x03\x04"
BYTE_ORDER_MARK = "\ufeff"
STANDARD_INPUT = Path("-")

# Decoders work on blocks. Marking bad bytes, with a character that no decoded text holds,
# lets the error name their line.
_UNDECODABLE = "\udcff"
_MARK_BAD_BYTES = "tagloom-mark"
codecs.register_error(_MARK_BAD_BYTES, lambda error: (_UNDECODABLE, getattr(error, "end", 0)))
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def name_of(path: str | Path) -> str:
    """A path as text. Bytes that are not UTF-8, as from a Windows zip, are written %95."""
    if path == STANDARD_INPUT:
        return STANDARD_INPUT_NAME
    return _STRAY_BYTE.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", str(path))


def bad_input(file: str | Path, line: int, cause: str, /, **values: object) -> InputError:
    """With `values`, such as the options that it advises, `cause` is their template."""
    return InputError(cause, values, name_of(file), line)


def shown(value: object) -> str:
    """A value from a file, short enough for a message."""
    text = repr(value).replace("\\u3000", "\u3000")  # a Japanese space is plain to see
    return text if len(text) <= 60 else f"{text[:57]}..."


def check_size(path: Path, limit: int | None = None) -> None:
    if path.stat().st_size > (limit := limit or MAX_FILE_BYTES):
        message = tr(
            "the file is over the limit of {limit:,} bytes. Split it into parts.", limit=limit
        )
        raise bad_input(path, 0, message)


def text_too_long(file: str | Path, line: int) -> InputError:
    cause = tr(
        "a text is over the limit of {limit:,} characters. Split it into shorter texts.",
        limit=MAX_TEXT_CHARACTERS,
    )
    return bad_input(file, line, cause)


def check_length(text: str, file: str | Path, line: int = 0) -> str:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise text_too_long(file, line)
    return text


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4)


@contextmanager
def opened_bytes(path: Path) -> Iterator[BinaryIO]:
    if path == STANDARD_INPUT:
        yield sys.stdin.buffer
    else:
        with path.open("rb") as stream:
            yield stream


def _not_decodable(path: Path, line: int, encoding: str) -> InputError:
    return bad_input(
        path,
        line,
        tr(
            "the text is not {name}. Name its encoding with {option}, such as cp932, cp1252 or "
            "utf-16, or save the file as UTF-8."
        ),
        name=encoding.upper(),
        option=Option("encoding"),
    )


@contextmanager
def _opened(path: Path, encoding: str, newline: str | None) -> Iterator[TextIO]:
    with opened_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding, _MARK_BAD_BYTES, newline)
        except UnicodeError:  # UTF-16 without its byte-order mark
            raise _not_decodable(path, 1, encoding) from None


def read_text(path: Path, encoding: str, characters: int = -1) -> str:
    """The text as it stands, with its byte-order mark and line ends."""
    check_size(path)
    with _opened(path, encoding, newline="") as stream:
        text = stream.read(characters)
    if (at := text.find(_UNDECODABLE)) >= 0:
        raise _not_decodable(path, text.count("\n", 0, at) + 1, encoding)
    return text


def read_one_text(path: Path, encoding: str) -> str:
    """A file that is one document."""
    return check_length(read_text(path, encoding, MAX_TEXT_CHARACTERS + 1), path)


def stream_lines(path: Path, encoding: str, newline: str | None, limit: int = 0) -> Iterator[str]:
    """Each line with its end, without the byte-order mark. The file may be a pipe, of any size."""
    limit = limit or MAX_TEXT_CHARACTERS
    with _opened(path, encoding, newline) as stream:
        lines = iter(partial(stream.readline, limit + 2), "")
        for number, line in enumerate(lines, 1):
            if _UNDECODABLE in line:
                raise _not_decodable(path, number, encoding)
            if len(line) > limit and len(line.removesuffix("\n").removesuffix("\r")) > limit:
                message = tr(
                    "the line is over the limit of {limit:,} characters. Split it.", limit=limit
                )
                raise bad_input(path, number, message)
            if number > 1 or (line := line.removeprefix(BYTE_ORDER_MARK)):
                yield line


def read_lines(path: Path, encoding: str, limit: int | None = None) -> Iterator[tuple[int, str]]:
    """Each line's number and text, without its line end."""
    check_size(path)
    lines = stream_lines(path, encoding, None, limit or MAX_LINE_CHARACTERS)
    return enumerate((line.removesuffix("\n") for line in lines), 1)
