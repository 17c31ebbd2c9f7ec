"""Reads a table: a text, a span or a word on each row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.delimited import folded
from tagloom.formats.containers.files import bad_input, check_size, name_of, shown
from tagloom.formats.containers.json_file import decoded
from tagloom.formats.containers.records import KEPT_ID, SAMPLED_RECORDS, Record, Records
from tagloom.formats.containers.table import WHOLE_NUMBER, Table
from tagloom.formats.detect import tagged_table, word_rows
from tagloom.formats.detect.phrase_sheet import batch_columns, tagged_columns
from tagloom.formats.detect.records import record_format
from tagloom.formats.detect.span_rows import (
    ROWS,
    by_text,
    check_text_key,
    number_keys,
    phrase_keys,
    span_keys_of,
    text_key_of,
)
from tagloom.formats.mapping import inline
from tagloom.formats.mapping import phrase_sheet as sheet
from tagloom.formats.mapping import span_lists as any_json
from tagloom.formats.mapping.builder import whole_number
from tagloom.formats.mapping.offsets import cuts_word
from tagloom.formats.mapping.span_items import is_span_key, role_of, span_lists
from tagloom.formats.mapping.text_choice import (
    SAMPLED_ROWS,
    Candidate,
    candidates_in,
    certain,
    has_several_words,
    is_sentence,
    question,
)
from tagloom.formats.options import listed
from tagloom.formats.reading import Reading
from tagloom.formats.tools import label_studio
from tagloom.text.document import Document


def _fields(table: Table, cells: Sequence[str], coded: Sequence[str]) -> dict[str, Any]:
    fields: dict[str, Any] = dict(zip(table.keys, cells, strict=True))
    for key in coded:
        if cell := fields.pop(key).strip():
            fields[key] = decoded(cell)
    for key in [key for key in fields if folded(key) in ("id", KEPT_ID)]:
        given = str(fields.pop(key)).strip()
        fields[folded(key)] = int(given) if WHOLE_NUMBER.fullmatch(given) else given or None
    return fields


def _records(path: Path, coded: Sequence[str], reading: Reading) -> Records:
    options, file = reading.options, name_of(path)

    def start() -> Iterator[Record]:
        table = Table(path, options)
        for number, (line, cells) in enumerate(table.filled_rows(), 1):
            yield Record(_fields(table, cells, coded), file, line, number)

    return Records(start)


def _coded_columns(table: Table) -> list[str]:
    """Those whose cells are lists or objects."""
    columns = zip(*(cells for _, cells in table.peek(SAMPLED_RECORDS)), strict=True)
    coded = []
    for key, cells in zip(table.keys, columns, strict=False):
        filled = [cell.strip() for cell in cells if cell.strip()][:50]
        if sum(not isinstance(decoded(cell), str) for cell in filled) * 2 > len(filled):
            coded.append(key)
    return coded


def _texts(table: Table, text: str) -> Iterator[Document]:
    """A document for each row, numbered from 1, with the other columns as its metadata."""
    file = name_of(table.path)
    for number, (line, cells) in enumerate(table.filled_rows(), 1):
        meta = dict(zip(table.keys, cells, strict=True))
        yield Document(number, meta.pop(text), meta=meta, file=file, line=line)


def _candidates(table: Table) -> list[Candidate]:
    rows = [cells for _, cells in table.peek(SAMPLED_ROWS)] or [[""] * len(table.keys)]
    return candidates_in(dict(zip(table.keys, cells, strict=True)) for cells in rows)


def _text_column(table: Table, reading: Reading) -> str:
    name = reading.options.text_key
    if (index := table.find(name or "text")) is not None:
        return table.keys[index]
    candidates = _candidates(table)
    if name or not (chosen := certain(candidates) if candidates[1:] else candidates[0]):
        raise question(table.path, 0, candidates, name)
    is_numbered = table.keys[0].isdecimal() and has_several_words(chosen.name)
    if is_numbered or is_sentence(chosen.name):
        cause = tr(
            "the first row seems to be a text, {text}, and not the columns' names. Add a row of "
            "names above it. If it is one, add {option}."
        )
        option = Option("text_key", table.keys.index(chosen.name) + 1)
        raise bad_input(table.path, table.line, cause, text=shown(chosen.name), option=option)
    if candidates[1:]:
        reading.took_text(chosen)
    return chosen.name


def _are_offsets(rows: Sequence[dict[str, Any]], text: str, first: str, second: str) -> bool:
    places = [(str(r[text]), whole_number(r[first]), whole_number(r[second])) for r in rows]
    return all(
        start is None
        or end is None
        or (start < end <= len(whole) and not cuts_word(whole, start, end))
        for whole, start, end in places
        if whole
    )


def _suspect_spans(path: Path, rows: Sequence[dict[str, Any]], text: str, reading: Reading) -> None:
    numbers = [key for key in number_keys(rows) if key != "id"][:20]
    if role_of(text) == "label" and {"start", "end"} <= set(map(role_of, numbers)):
        cause = tr("the rows have offsets and labels, but no text. Add a column that holds it.")
        reading.suspect(bad_input(path, 0, cause))
    for start, end in combinations(numbers, 2):
        if _are_offsets(rows, text, start, end):
            cause = tr(
                "the columns {start!r} and {end!r} seem to be offsets. Name them, and the label's, "
                "with {option}."
            )
            option = Option("span_fields", f"{start},{end},LABEL")
            reading.suspect(bad_input(path, 0, cause, start=start, end=end, option=option))
    if phrases := phrase_keys(rows, text):
        cause = tr(
            "the cells of {names} are phrases of the text. To read each column as a label, add "
            "{spans}. If another column gives each phrase's label, add {fields} instead."
        )
        spans = Option("spans_key", ",".join(phrases))
        fields = Option("span_fields", f"{phrases[0]},LABEL")
        reading.suspect(
            bad_input(path, 0, cause, names=", ".join(phrases), spans=spans, fields=fields)
        )


def _by_rows(table: Table, records: Records, reading: Reading) -> Iterator[Document]:
    """Inline tags, a span on each row, or else texts that are not labelled."""
    options = reading.options
    rows = [record.fields for record in records.peek()]
    marked = [key for key in table.keys if inline.has_tags(str(row.get(key)) for row in rows)]
    if marked and not options.span_fields:
        key = options.text_key if options.text_key in marked else marked[0]
        if others := [each for each in marked if each != key]:
            reading.notify(
                "other_spans", others=", ".join(others), option="text_key", choice=others[0]
            )
        return inline.from_records(records, key or "", reading)
    if not rows:
        return iter(())
    text = options.text_key or text_key_of(rows) or table.keys[0]
    given = [table.keys[table.column(name, "span_fields")] for name in listed(options.span_fields)]
    if (
        keys := [*dict.fromkeys([*given, *phrase_keys(rows, text)[:1]])]
        if given
        else span_keys_of(rows, text)
    ):
        if not options.text_key:
            check_text_key(name_of(table.path), rows, text, keys)
        reading.options = replace(
            options, text_key=text, spans_key=ROWS, span_fields=",".join(given) or None
        )
        return any_json.read(Records(lambda: by_text(records.search(), text, keys)), reading)
    _suspect_spans(table.path, rows, text, reading)
    if table.sheet and table.sheet.others:
        cause = tr("the sheet {name!r} has no spans, and there are others. Choose with {offers}.")
        offers = [Option("sheet", name) for name in (*table.sheet.others, table.sheet.name)]
        reading.suspect(bad_input(table.path, 0, cause, name=table.sheet.name, offers=offers))
    if not reading.suspicion:
        text = _text_column(table, reading)
    reading.explain("text_under", text=text)
    return _texts(table, text)


def _labelled(table: Table, reading: Reading) -> Iterator[Document]:
    coded = _coded_columns(table)
    records = _records(table.path, coded, reading)
    options = reading.options
    if any(record_format(record.fields) == "label-studio" for record in records.peek(50)):
        return label_studio.read(records, reading)
    spans = tagged_table.spans_column(coded, records)

    def text_column() -> int:
        return table.keys.index(_text_column(table, reading))

    if not spans and (columns := batch_columns(table, options, bool(coded), text_column)):
        return sheet.read(table, columns, reading)
    is_plain = not (coded or options.spans_key or options.span_fields)
    if is_plain and (words := word_rows.read(table, reading)):
        return words
    if options.text_key:
        reading.options = replace(options, text_key=_text_column(table, reading))
    if spans:
        text = reading.options.text_key or tagged_table.text_key(records, spans)
        places = table.keys.index(text), table.keys.index(spans)
        if columns := tagged_columns(table, options, records, *places):
            return sheet.read(table, columns, reading)
        return tagged_table.read(records, text, spans, reading)
    if (
        options.spans_key
        or options.tag_column is not None
        or any(map(is_span_key, coded))
        or any(any_json.is_tagged(record.fields) for record in records.peek(50))
        or (coded and any(span_lists(record.fields) for record in records.peek()))
    ):
        return any_json.read(records, reading)
    return _by_rows(table, records, reading)


def read(path: Path, reading: Reading) -> Iterator[Document]:
    options = reading.options
    if not options.text_only:
        check_size(path)
    table = Table(path, options)
    if table.sheet:
        reading.explain("sheet", name=table.sheet.name)
        if table.sheet.others:
            others = ", ".join(map(repr, table.sheet.others))
            reading.notify("other_sheets", name=table.sheet.name, others=others, option="sheet")
    if table.has_titles:
        reading.notify("title_rows", line=table.line)
    if not options.text_only:
        return _labelled(table, reading)
    may_be_words = not options.text_key and table.keys[1:] and table.find("text") is None
    if (
        may_be_words
        and not any(each.is_prose for each in _candidates(table))
        and (words := word_rows.read(table, reading))
    ):
        return words
    reading.table = table
    return _texts(table, _text_column(table, reading))
