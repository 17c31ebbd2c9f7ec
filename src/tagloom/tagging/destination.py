"""Where tagged documents go, and in which format."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from tagloom.corpus.account import count_events
from tagloom.corpus.formats.native import document_record
from tagloom.corpus.formats.options import WRITTEN_FORMATS, known_format
from tagloom.corpus.formats.records import json_line
from tagloom.corpus.formats.registry import output_format, write_corpus
from tagloom.corpus.model import Document
from tagloom.errors import TagloomError
from tagloom.files import put_in_place
from tagloom.tagging.manifest import Manifest
from tagloom.tagging.sources import STANDARD_STREAM, Source
from tagloom.tagging.table import PARQUET, WRITERS, write_span_rows, write_table
from tagloom.translation import tr

_JSON_LINES, _BRAT = "tagloom", "brat"
# Tagloom's JSON Lines is the default, so only these endings choose another format.
_CORPUS_SUFFIXES = (".conll", ".bio", ".iob", ".iob2", ".json")
_MISLEADING_SUFFIXES = (".xls", ".tsv", ".conllu", ".gz", ".zip", ".ann")
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))  # a name there can lead to a redirected file


class Destination:
    """A file, a brat folder, or standard output where `path` is None."""

    def __init__(self, path: Path | None, format: str | None, by_span: bool = False) -> None:
        self._named = None if str(path) in (STANDARD_STREAM, "/dev/stdout") else path
        self.path = None if self._named is None else self._named.resolve()
        if format is not None:
            self.format = known_format(format, (*WRITTEN_FORMATS, *WRITERS, PARQUET))
        else:
            self.format = _JSON_LINES if self._named is None else _format_by_name(self._named)
        self.by_span = by_span or self.format == PARQUET
        if by_span and format is None and self._named is None:
            self.format = "csv"
        if by_span and self.format not in (*WRITERS, PARQUET):
            raise TagloomError(tr("--by-span writes a table. Name a .csv, .xlsx or .parquet file."))

    def check(self, source: Source, model: Path) -> None:
        """Refuse, before any work, an output that cannot be written or would destroy something."""
        path, name = self.path, self._named
        if path is None or name is None:
            if self.format == _BRAT:
                raise TagloomError(tr("brat output is a folder. Name a new one with -o."))
            if self.format in ("xlsx", PARQUET) and sys.stdout.isatty():
                raise TagloomError(tr("A workbook is no text for a terminal. Name a file with -o."))
            return
        if path.is_relative_to(model.resolve()):
            raise TagloomError(
                tr("{name} is in the model's folder. Choose another output.", name=name)
            )
        if path.exists() and source.is_stored_at(path):
            raise TagloomError(tr("{name} is the input. Choose another output.", name=name))
        is_text = self.format == _BRAT or path.suffix.lower() in (".txt", ".ann")
        if is_text and source.path is not None and source.path.resolve() in path.parents:
            raise TagloomError(
                tr("{name} would become part of the input. Write it elsewhere.", name=name)
            )
        if self.format == _BRAT:
            if name.exists() and (not name.is_dir() or any(name.iterdir())):
                raise TagloomError(
                    tr("{name} exists. Name a new or empty folder for brat output.", name=name)
                )
        elif name.is_dir():
            raise TagloomError(tr("{name} is a folder. Name a file, or add --to brat.", name=name))
        elif name.parent in _DEVICE_FOLDERS or (name.exists() and not name.is_file()):
            raise TagloomError(
                tr("{name} is not a regular file. Leave out -o for standard output.", name=name)
            )

    def write(
        self, documents: Iterator[Document], source: Source, model: Manifest, scratch: Path
    ) -> list[str]:
        """Returns a line for each kind of span that the format could not hold as it is."""
        if self.path is None and self.format == _JSON_LINES:
            for document in documents:
                sys.stdout.buffer.write(json_line(document_record(document)).encode())
            sys.stdout.buffer.flush()
            return []
        # Drafted in the scratch folder, where the next run clears what a kill leaves.
        draft, events = scratch / "output", []
        if self.by_span:
            write_span_rows(draft, self.format, documents, source)
        elif self.format in WRITERS:
            write_table(draft, self.format, documents, source, model.labels)
        else:
            events = write_corpus(draft, documents, self.format, language=model.language)
        if self.path is None:
            with draft.open("rb") as stream:
                shutil.copyfileobj(stream, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            put_in_place(draft, self.path)
        return [
            tr("Spans in {format}: {line}", format=self.format, line=line)
            for line in count_events(events)
        ]


def _format_by_name(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix in _MISLEADING_SUFFIXES:
        raise TagloomError(
            tr(
                "{path}: Tagloom does not write {suffix} files. Name a .jsonl, .csv, .xlsx or "
                ".conll file, or choose the format with --to.",
                path=path,
                suffix=suffix,
            )
        )
    if suffix[1:] in (*WRITERS, PARQUET):
        return suffix[1:]
    return output_format(path) if suffix in _CORPUS_SUFFIXES else _JSON_LINES
