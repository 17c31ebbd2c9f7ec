"""What `tagloom tag` reads: decides what an input is, and streams its documents."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from tagloom.corpus.formats.options import READ_FORMATS, ReadOptions, known_format
from tagloom.corpus.formats.registry import iter_documents
from tagloom.corpus.model import Document
from tagloom.errors import TagloomError
from tagloom.tagging.journal import SUFFIX as JOURNAL_SUFFIX
from tagloom.tagging.lines import CsvTable, decoded_lines, line_documents

STANDARD_STREAM = "-"
LINES, CSV, FILES = "lines", "csv", "files"
_STANDARD_INPUT = "standard input"


@dataclass(frozen=True)
class InputOptions:
    format: str | None = None  # lines, csv, files, or a corpus format
    encoding: str = "utf-8"
    column: str | None = None
    text_key: str | None = None


class Source:
    """An input. A file or folder can be read again and again; a pipe only after `keep_in`."""

    def __init__(self, path: Path, options: InputOptions, language: str) -> None:
        self.path: Path | None = None if str(path) == STANDARD_STREAM else path
        self.name = _STANDARD_INPUT if self.path is None else str(path)
        if self.path is not None and not path.exists():
            raise TagloomError(
                f"{path} does not exist. Name a file or a folder, or - for standard input."
            )
        self.is_pipe = self.path is None or not (path.is_file() or path.is_dir())
        self.is_folder = self.path is not None and path.is_dir()
        self.options, self.language = options, language
        self.format = None if options.format else self._format_of(path)
        if options.format is not None:
            self.format = known_format(options.format, (LINES, CSV, FILES, *READ_FORMATS))
        self.table: CsvTable | None = None  # set once a CSV's header has been read
        if options.text_key is not None and self.format in (LINES, CSV, FILES):
            raise TagloomError("--text-key is for JSON and Parquet. A CSV takes --column.")
        if options.column is not None and self.format != CSV:
            raise TagloomError(f"--column is for CSV input, not for --from {self.format}.")
        if self.format == CSV and self.is_folder:
            raise TagloomError(f"{path} is a folder. Tag one CSV file at a time.")
        if self.format == FILES and not self.is_folder:
            raise TagloomError(f"--from {FILES} reads a folder, and {self.name} is not one.")

    def _format_of(self, path: Path) -> str | None:
        """None leaves it to the content."""
        if self.options.column is not None or path.suffix.lower() == ".csv":
            return CSV
        if self.options.text_key is not None:
            return None
        if self.is_folder:
            is_plain = _has(path, ".txt") and not _has(path, ".ann")
            return FILES if is_plain else None
        return LINES if self.is_pipe or path.suffix.lower() == ".txt" else None

    @property
    def streams(self) -> bool:
        """Whether one pass through a pipe is enough to read it."""
        return self.format in (LINES, CSV)

    def is_stored_at(self, path: Path) -> bool:
        """Whether the input is that file, by any name or through the shell's `<`."""
        try:
            own = os.fstat(sys.stdin.fileno()) if self.path is None else self.path.stat()
        except OSError:  # standard input has no file behind it
            return False
        return os.path.samestat(own, path.stat())

    def keep_in(self, folder: Path) -> None:
        """Save piped input, so that it can be read more than once."""
        if self.is_pipe:
            copy = folder / "standard-input"
            with self._open() as stream, copy.open("wb") as saved:
                shutil.copyfileobj(stream, saved)
            self.path, self.is_pipe = copy, False

    def _open(self) -> AbstractContextManager[BinaryIO]:
        return nullcontext(sys.stdin.buffer) if self.path is None else self.path.open("rb")

    def documents(self) -> Iterator[Document]:
        encoding = self.options.encoding
        if self.path is not None and self.is_folder and self.format in (LINES, FILES):
            yield from self._text_files(self.path)
        elif self.format == LINES:
            with self._open() as stream:
                yield from line_documents(decoded_lines(stream, self.name, encoding), self.name)
        elif self.format == CSV:
            with self._open() as stream:
                lines = decoded_lines(stream, self.name, encoding, newline="")
                self.table = CsvTable(lines, self.name, self.options.column)
                yield from self.table.documents()
        elif self.path is not None:
            yield from self._corpus(self.path)

    def _text_files(self, folder: Path) -> Iterator[Document]:
        for path in _visible_files(folder):
            if path.suffix.lower() != ".txt":
                continue
            name = path.relative_to(folder).as_posix()
            with path.open("rb") as stream:
                lines = decoded_lines(stream, str(path), self.options.encoding)
                if self.format == LINES:
                    yield from line_documents(lines, str(path), id_prefix=f"{name}:")
                else:
                    yield Document(name[: -len(".txt")], "".join(lines), file=str(path), line=1)

    def _corpus(self, path: Path) -> Iterator[Document]:
        options = ReadOptions(
            format=self.format,
            encoding=self.options.encoding,
            language=self.language,
            text_key=self.options.text_key,
        )
        started = False
        try:
            for document in iter_documents(path, options):
                started = True
                yield document
        except TagloomError as error:
            message = str(error).replace(str(path), self.name)  # piped input is read from a copy
            if started or self.is_folder:
                raise TagloomError(message) from None
            raise TagloomError(
                f"{message}\nFor plain text add --from {LINES}, and for a table --from {CSV}. "
                "A corpus that needs other reading options goes through `tagloom convert` first."
            ) from None

    def passed_over(self) -> list[Path]:
        """The files of a folder of texts that are not .txt files."""
        if self.path is None or not self.is_folder or self.format not in (LINES, FILES):
            return []
        return [path for path in _visible_files(self.path) if path.suffix.lower() != ".txt"]


def _visible_files(folder: Path) -> list[Path]:
    def is_visible(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        return not any(part.startswith(".") or part.endswith(JOURNAL_SUFFIX) for part in parts)

    return sorted(path for path in folder.rglob("*") if path.is_file() and is_visible(path))


def _has(folder: Path, suffix: str) -> bool:
    return any(path.suffix.lower() == suffix for path in _visible_files(folder))
