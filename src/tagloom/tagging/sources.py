"""What `tagloom tag` reads: a file, a folder or a pipe, in any format that Tagloom reads."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tagloom.core.errors import InputError, Option, TagloomError, as_flag
from tagloom.core.translation import tr
from tagloom.formats.containers.files import STANDARD_INPUT, name_of, opened_bytes
from tagloom.formats.containers.records import JSON_SUFFIXES
from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.formats.registry import FORMATS, iter_documents
from tagloom.text.document import Document

STANDARD_STREAM = str(STANDARD_INPUT)
_OWN_OPTIONS = ("format", "encoding", "text_key", "sheet")
# Only these notices are shown. The others are about spans, which tagging replaces.
_NOTICES = (
    "text_taken",
    "other_files",
    "other_sheets",
    "title_rows",
    "several_texts",
    "ids_repeated",
)


@dataclass(frozen=True)
class InputOptions:
    format: str | None = None
    encoding: str = "utf-8"
    column: str | None = None
    text_key: str | None = None
    sheet: str | None = None


class TextInput:
    """An input. A file or folder can be read again and again; a pipe only after `keep_in`."""

    def __init__(self, path: Path, options: InputOptions, language: str) -> None:
        self.path: Path | None = None if path == STANDARD_INPUT else path
        self.name = name_of(path)
        if self.path is not None and not path.exists():
            raise TagloomError(
                tr(
                    "{name} does not exist. Name a file or a folder, or - for standard input.",
                    name=self.name,
                )
            )
        self.is_pipe = self.path is None or not (path.is_file() or path.is_dir())
        # Parquet has columns too, and people call the keys of JSON records so.
        has_keys = (
            path.suffix.lower() in (*JSON_SUFFIXES, ".parquet", ".xml") and not options.format
        )
        is_table = options.column is not None and not has_keys
        format = options.format or ("table" if is_table else None)
        if format is None and self.is_pipe and options.text_key is None:
            format = "table" if path.suffix.lower() == ".csv" else "lines"
        self.options = ReadOptions(
            format,
            options.encoding,
            language,
            text_key=options.column or options.text_key,
            sheet=options.sheet,
            text_only=True,
        )
        if is_table and self.options.format != "table":
            raise TagloomError(
                tr("--column is for CSV and Excel input, not for --from {format}.", format=format)
            )
        if options.text_key is not None and self.options.format in ("lines", "files"):
            raise TagloomError(
                tr("--text-key is for JSON and Parquet, not for --from {format}.", format=format)
            )
        self._is_workbook = (format or "").lower() in ("xlsx", "excel")
        self.reading = Reading(self.options)  # the latest

    @property
    def streams(self) -> bool:
        """Whether one pass through a pipe is enough to read it."""
        format = self.options.format
        return format is not None and FORMATS[format].streams and not self._is_workbook

    def keep_in(self, folder: Path) -> None:
        """Save piped input, so that it can be read more than once."""
        if self.is_pipe:
            copy = folder / "standard-input"
            with opened_bytes(self.path or STANDARD_INPUT) as stream, copy.open("wb") as saved:
                shutil.copyfileobj(stream, saved)
            self.path, self.is_pipe = copy, False

    def documents(self) -> Iterator[Document]:
        path = self.path or STANDARD_INPUT
        self.reading = Reading(self.options)
        try:
            yield from iter_documents(path, self.reading)
        except InputError as error:
            if error.file == name_of(path):
                error.file = self.name  # piped input is read from a copy
            error.naming = self._flag
            raise

    def _flag(self, option: Option) -> str:
        if option.key == "text_key" and self.reading.remarks.format == "table":
            return as_flag(option, "--column")
        if option.key in _OWN_OPTIONS:
            return as_flag(option)
        return tr("`tagloom convert {option}` first", option=as_flag(option))

    def notices(self) -> list[str]:
        """What was passed over in the latest reading."""
        notices = self.reading.remarks.notices
        return [each.worded(self._flag) for each in notices if each.code in _NOTICES]
