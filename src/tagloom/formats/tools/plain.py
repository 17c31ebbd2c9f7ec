"""Text with no labels: a document for each line, or for each file of a folder."""

from collections.abc import Iterator
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import (
    BYTE_ORDER_MARK,
    bad_input,
    name_of,
    read_one_text,
    stream_lines,
)
from tagloom.formats.containers.folders import files_under, name_in
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.reading import Reading
from tagloom.text.document import Document


def _lines(path: Path, reading: Reading, id_prefix: str = "") -> Iterator[Document]:
    """Empty lines too. Only a line feed ends a line."""
    file = name_of(path)
    for number, line in enumerate(stream_lines(path, reading.options.encoding, "\n"), 1):
        text = line[:-1].removesuffix("\r") if line.endswith("\n") else line
        name = f"{id_prefix}{number}" if id_prefix else number
        yield DocumentBuilder(reading, name, text, file, number).build()


def read_lines(path: Path, reading: Reading) -> Iterator[Document]:
    if not path.is_dir():
        return _lines(path, reading)
    files = files_under(path, ".txt")
    return (each for file in files for each in _lines(file, reading, f"{name_in(path, file)}:"))


def read_files(path: Path, reading: Reading) -> Iterator[Document]:
    if not path.is_dir():
        cause = tr("{option} reads a folder, and this is not one.")
        raise bad_input(path, 0, cause, option=Option("format", "files"))
    for file in files_under(path, ".txt"):
        text = read_one_text(file, reading.options.encoding).removeprefix(BYTE_ORDER_MARK)
        name = name_in(path, file.with_suffix(""))
        yield DocumentBuilder(reading, name, text, name_of(file), 1).build()
