"""Tagged documents as a spreadsheet: a row for each, and a column for each label."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from tagloom.corpus.model import Document
from tagloom.corpus.store import span_record
from tagloom.spreadsheet import write_csv
from tagloom.tagging.lines import CsvTable, distinct_names
from tagloom.tagging.sources import FILES, LINES, Source


def write_table(
    path: Path, documents: Iterator[Document], source: Source, labels: Sequence[str]
) -> None:
    """The input's columns, then each label's phrases, one a line, then every span as JSON."""
    first = list(islice(documents, 1))  # a CSV's header is known once reading has begun
    table = source.table
    has_meta = source.format not in (LINES, FILES)
    columns = table.header if table else ["id", "text", *["meta"] * has_meta]

    def row(document: Document) -> list[object]:
        spans = document.spans or ()
        phrases: dict[str, list[str]] = {label: [] for label in labels}
        for span in spans:
            phrases[span.label].append(document.text[span.start : span.end])
        return [
            *(_table_cells(table, document) if table else _own_cells(document, has_meta)),
            *map("\n".join, phrases.values()),
            json.dumps([span_record(span) for span in spans], ensure_ascii=False),
        ]

    header = [*columns, *distinct_names([*labels, "spans"], taken=columns)]
    write_csv(path, header, map(row, chain(first, documents)))


def _table_cells(table: CsvTable, document: Document) -> list[object]:
    return [document.meta.get(key, document.text) for key in table.keys]


def _own_cells(document: Document, has_meta: bool) -> list[object]:
    meta = json.dumps(document.meta, ensure_ascii=False) if document.meta else ""
    return [document.id, document.text, *[meta] * has_meta]
