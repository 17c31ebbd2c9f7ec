"""Where tagged documents go, and in which format."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.outputs import check_outside
from tagloom.core.translation import tr
from tagloom.formats.containers.records import json_line
from tagloom.formats.options import WRITTEN_FORMATS, known_format
from tagloom.formats.registry import output_format, write_corpus
from tagloom.formats.tools.native import document_record
from tagloom.tagging.manifest import Manifest
from tagloom.tagging.sources import STANDARD_STREAM, TextInput
from tagloom.tagging.table import (
    PARQUET,
    RELATION_ROWS,
    WRITERS,
    span_rows,
    write_rows,
    write_table,
)
from tagloom.text.account import count_events
from tagloom.text.details import ATTRIBUTE, RELATION, with_attributes
from tagloom.text.document import Document

_JSON_LINES, _BRAT = "tagloom", "brat"
# Tagloom's JSON Lines is the default, so only these endings choose another format.
_CORPUS_SUFFIXES = (".conll", ".bio", ".iob", ".iob2", ".json")
_MISLEADING_SUFFIXES = (".xls", ".tsv", ".conllu", ".gz", ".zip", ".ann")
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))  # a name there can lead to a redirected file


class Destination:
    """A file, a brat folder, or standard output where `path` is None."""

    def __init__(
        self,
        path: Path | None,
        format: str | None,
        by_span: bool = False,
        by_relation: bool = False,
    ) -> None:
        self.path = None if str(path) in (STANDARD_STREAM, "/dev/stdout") else path
        if format is not None:
            self.format = known_format(format, (*WRITTEN_FORMATS, *WRITERS, PARQUET))
        else:
            self.format = _JSON_LINES if self.path is None else _format_by_name(self.path)
        self.is_folder = self.format == _BRAT
        self.by_span, self.by_relation = by_span or self.format == PARQUET, by_relation
        if by_span and by_relation:
            raise TagloomError(tr("Give --by-span or --by-relation, not both."))
        if by_span or by_relation:
            self.format = "csv" if format is None and self.path is None else self.format
            if self.format not in (*WRITERS, PARQUET):
                cause = tr("{flag} writes a table. Name a .csv, .xlsx or .parquet file.")
                raise TagloomError(cause.format(flag="--by-span" if by_span else "--by-relation"))

    def check(self, source: TextInput, model: Path) -> None:
        """Refuse, before any work, a place that this format cannot go to."""
        name = self.path
        if name is None:
            if self.is_folder:
                raise TagloomError(tr("brat output is a folder. Name a new one with -o."))
            if self.format in ("xlsx", PARQUET) and sys.stdout.isatty():
                raise TagloomError(tr("A workbook is no text for a terminal. Name a file with -o."))
            return
        # A folder's other files are passed over, but text would be tagged by the next run.
        is_text = self.is_folder or name.suffix.lower() in (".txt", ".ann")
        check_outside(name, [model, source.path] if is_text and source.path else [model])
        if name.is_dir() and not self.is_folder:
            raise TagloomError(tr("{name} is a folder. Name a file, or add --to brat.", name=name))
        if name.parent in _DEVICE_FOLDERS:
            raise TagloomError(
                tr("{name} is not a regular file. Leave out -o for standard output.", name=name)
            )

    def write(
        self,
        documents: Iterator[Document],
        source: TextInput,
        model: Manifest,
        draft: Path,
        has_strange: bool = False,
    ) -> list[str]:
        """Returns a line for each kind of thing that the format could not hold as it is."""
        if self.path is None and self.format == _JSON_LINES:
            for document in documents:
                sys.stdout.buffer.write(json_line(document_record(document)).encode())
            sys.stdout.buffer.flush()
            return []
        events = []
        has_attributes = bool(model.attributes or model.cued)
        if self.by_span or self.by_relation:
            rows = RELATION_ROWS if self.by_relation else span_rows(has_attributes)
            write_rows(draft, self.format, documents, source, rows, has_strange)
        elif self.format in WRITERS:
            kinds = [RELATION] * bool(model.relations) + [ATTRIBUTE] * has_attributes
            write_table(draft, self.format, documents, source, model.labels, kinds, has_strange)
        else:
            if self.format != _JSON_LINES:
                # A labelling tool's project has no place for attributes that nobody labels.
                cued = model.cued
                documents = (with_attributes(d, lambda name: name not in cued) for d in documents)
            events = write_corpus(draft, documents, self.format, language=model.language)
        if self.path is None:
            with draft.open("rb") as stream:
                shutil.copyfileobj(stream, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        return [
            tr("In {format}: {line}", format=self.format, line=line)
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
