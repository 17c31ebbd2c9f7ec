"""Reads containers that may hold anything: detection proposes a mapping, and it is applied."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tagloom.core.messages import Message
from tagloom.formats.containers import xml_file
from tagloom.formats.containers.files import check_size, name_of, read_lines, read_text
from tagloom.formats.containers.records import Record, Records
from tagloom.formats.containers.table import Table, coded_columns, table_records
from tagloom.formats.detect import conll as detect_conll
from tagloom.formats.detect import elements as detect_elements
from tagloom.formats.detect import records as detect_records
from tagloom.formats.detect import table as detect_table
from tagloom.formats.detect import tags as detect_tags
from tagloom.formats.detect.foreign import check_xml_or_json
from tagloom.formats.mapping import (
    elements,
    inline,
    phrase_sheet,
    span_lists,
    tag_columns,
    tag_lists,
)
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.mappings import (
    InlineTags,
    Mapping,
    PhraseColumns,
    SpanLists,
    TagColumns,
    TagKeys,
    TextColumn,
)
from tagloom.formats.reading import Reading
from tagloom.formats.tools import label_studio
from tagloom.formats.tools.signatures import record_format
from tagloom.text.document import Document


def apply(source: Records | Table, mapping: Mapping, reading: Reading) -> Iterator[Document]:
    """Nothing is inferred here: the same mapping reads any records or table of its shape."""
    reading.explain(*mapping.describe())
    match source, mapping:
        case Records() as records, SpanLists() as lists:
            documents = span_lists.read(records, lists, reading)
        case Records() as records, TagKeys() as keys:
            documents = tag_lists.read(records, keys, reading)
        case Records() as records, InlineTags() as tags:
            documents = inline.from_records(records, tags, reading)
        case Table() as table, TagColumns() as columns:
            rows = tag_columns.table_rows(table, columns)
            documents = tag_columns.read(table.path, rows, columns, reading)
        case Table() as table, PhraseColumns() as phrases:
            return phrase_sheet.read(table, phrases, reading)
        case Table() as table, TextColumn(text):
            return _texts(table, text, reading)
        case _:
            raise TypeError(f"{mapping!r} does not apply to {type(source).__name__}")
    return reading.with_distinct_ids(documents)


def _texts(table: Table, text: str, reading: Reading) -> Iterator[Document]:
    """A document for each row, numbered from 1, with the other columns as its metadata."""
    file = name_of(table.path)
    for number, (line, cells) in enumerate(table.filled_rows(), 1):
        meta = dict(zip(table.keys, cells, strict=True))
        yield DocumentBuilder(reading, number, meta.pop(text), file, line, meta).build()


def read_json(records: Records, reading: Reading) -> Iterator[Document]:
    return apply(*detect_records.propose(records, reading, reading.options), reading)


def read_tagged_json(records: Records, reading: Reading) -> Iterator[Document]:
    mapping = detect_tags.for_records(records, reading, reading.options)
    reading.explain(*mapping.describe())
    return tag_lists.read(records, mapping, reading)


def read_inline_json(records: Records, reading: Reading) -> Iterator[Document]:
    mapping = detect_records.inline_tags(records, reading.options.text_key or "text")
    return apply(records, mapping, reading)


def read_inline_lines(path: Path, reading: Reading) -> Iterator[Document]:
    sample = islice(read_lines(path, reading.options.encoding), detect_conll.SAMPLE_LINES)
    mapping = InlineTags(frozenset(inline.tag_names(line for _, line in sample)))
    return inline.from_lines(path, mapping, reading)


def read_conll(path: Path, reading: Reading) -> Iterator[Document]:
    rows, mapping = detect_conll.propose(path, reading)
    reading.explain(*mapping.describe())
    return tag_columns.read(path, rows, mapping, reading)


def read_xml(path: Path, reading: Reading) -> Iterator[Document]:
    check_size(path, xml_file.MAX_XML_BYTES)
    text = read_text(path, reading.options.encoding)
    check_xml_or_json(path, text, wants_spans=not reading.options.text_only)
    root = xml_file.parse(path, text)
    if mapping := detect_elements.propose(path, root, reading):
        reading.explain(*mapping.describe())
        return reading.with_distinct_ids(elements.read(path, root, mapping, reading))
    fields = xml_file.as_json(root)
    record = Record(fields if isinstance(fields, dict) else {"text": fields}, name_of(path), 1, 1)
    return read_json(Records(lambda: iter([record])), reading)


def read_table(path: Path, reading: Reading) -> Iterator[Document]:
    options = reading.options
    if not options.text_only:
        check_size(path)
    table = Table(path, options)
    if table.sheet:
        reading.explain(Message("sheet", {"name": table.sheet.name}))
        if others := ", ".join(map(repr, table.sheet.others)):
            reading.notify("other_sheets", name=table.sheet.name, others=others, option="sheet")
    if table.has_titles:
        reading.notify("title_rows", line=table.line)
    if options.text_only:
        mapping = detect_table.propose_text(table, reading)
        reading.table = table if isinstance(mapping, TextColumn) else None
        return apply(table, mapping, reading)
    coded = coded_columns(table)
    records = table_records(path, options, coded)
    if any(record_format(record.fields) == "label-studio" for record in records.peek(50)):
        return label_studio.read(records, reading)
    return apply(*detect_table.propose(table, records, coded, reading), reading)
