"""Proposes a mapping for a table, which has a text, a span or a word on each row."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.clues import has_several_words, is_sentence, is_span_key, role_of, whole_number
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.records import Records
from tagloom.formats.containers.table import Table
from tagloom.formats.detect import records as detect_records
from tagloom.formats.detect.phrase_sheet import (
    as_tagged,
    batch_columns,
    spans_column,
    tagged_columns,
    tagged_text_key,
)
from tagloom.formats.detect.span_lists import find_span_lists
from tagloom.formats.detect.span_rows import (
    Rows,
    gathered_by_text,
    number_keys,
    phrase_keys,
    text_key_of,
)
from tagloom.formats.detect.word_rows import word_columns
from tagloom.formats.mapping.inline import has_tags
from tagloom.formats.mapping.mappings import Mapping, TagColumns, TagKeys, TextColumn
from tagloom.formats.mapping.offsets import cuts_word
from tagloom.formats.mapping.span_items import span_lists
from tagloom.formats.mapping.text_choice import (
    SAMPLED_ROWS,
    Candidate,
    candidates_in,
    question,
    sure_text,
)
from tagloom.formats.mapping.word_lists import is_tagged
from tagloom.formats.options import ReadOptions, listed
from tagloom.formats.reading import Reading

Proposal = tuple[Records | Table, Mapping]


def _candidates(table: Table) -> list[Candidate]:
    rows = [cells for _, cells in table.peek(SAMPLED_ROWS)] or [[""] * len(table.keys)]
    return candidates_in(dict(zip(table.keys, cells, strict=True)) for cells in rows)


def _text_column(table: Table, reading: Reading) -> str:
    name = reading.options.text_key
    if (index := table.find(name or "text")) is not None:
        return table.keys[index]
    candidates = _candidates(table)
    if name:
        raise question(table.path, 0, candidates, name)
    chosen = sure_text(candidates, table.path) if candidates[1:] else candidates[0]
    is_numbered = table.keys[0].isdecimal() and has_several_words(chosen.name)
    if is_numbered or is_sentence(chosen.name):
        cause = tr(
            "the first row seems to be a text, {text}, and not the columns' names. Add a row of "
            "names above it. If it is one, add {option}."
        )
        option = Option("text_key", table.keys.index(chosen.name) + 1)
        raise bad_input(table.path, table.line, cause, text=shown(chosen.name), option=option)
    if candidates[1:]:
        reading.took_text(chosen.name)
    return chosen.name


def _are_offsets(rows: Rows, text: str, first: str, second: str) -> bool:
    places = [(str(r[text]), whole_number(r[first]), whole_number(r[second])) for r in rows]
    return all(
        start is None
        or end is None
        or (start < end <= len(whole) and not cuts_word(whole, start, end))
        for whole, start, end in places
        if whole
    )


def _suspect_spans(path: Path, rows: Rows, text: str, reading: Reading) -> None:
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


def _for_plain_cells(
    table: Table, records: Records, reading: Reading, options: ReadOptions
) -> Proposal:
    """Inline tags, a span on each row, or else texts that are not labelled."""
    rows = [record.fields for record in records.peek()]
    marked = [key for key in table.keys if has_tags(str(row.get(key)) for row in rows)]
    if marked and not options.span_fields:
        key = options.text_key if options.text_key in marked else marked[0]
        reading.tell_other_spans([each for each in marked if each != key], "text_key")
        return records, detect_records.inline_tags(records, key or "")
    if not rows:
        return records, TagKeys({})
    named = [table.keys[table.column(name, "span_fields")] for name in listed(options.span_fields)]
    if gathered := gathered_by_text(records, rows, options, named):
        return gathered[0], find_span_lists(gathered[0], reading, gathered[1])
    text = options.text_key or text_key_of(rows) or table.keys[0]
    _suspect_spans(table.path, rows, text, reading)
    if table.sheet and table.sheet.others:
        cause = tr("the sheet {name!r} has no spans, and there are others. Choose with {offers}.")
        offers = [Option("sheet", name) for name in (*table.sheet.others, table.sheet.name)]
        reading.suspect(bad_input(table.path, 0, cause, name=table.sheet.name, offers=offers))
    return table, TextColumn(text if reading.suspicion else _text_column(table, reading))


def propose(table: Table, records: Records, coded: Sequence[str], reading: Reading) -> Proposal:
    """`records` are the table's rows, and `coded` its columns of lists or objects."""
    options = reading.options
    spans = spans_column(coded, records)

    def text_column() -> int:
        return table.keys.index(_text_column(table, reading))

    if not spans and (sheet := batch_columns(table, options, bool(coded), text_column)):
        return table, sheet
    is_plain = not (coded or options.spans_key or options.span_fields)
    if is_plain and (words := word_columns(table, reading)):
        return table, words
    if options.text_key:
        options = replace(options, text_key=_text_column(table, reading))
    if spans:
        text = options.text_key or tagged_text_key(records, spans)
        if sheet := tagged_columns(table, options, records, text, spans):
            return table, sheet
        records = as_tagged(table, records, spans)
        found = find_span_lists(records, reading, replace(options, text_key=text, spans_key=spans))
        return records, replace(
            found, lists=tuple(replace(e, is_guessed=True) for e in found.lists)
        )
    if (
        options.spans_key
        or options.tag_column is not None
        or any(map(is_span_key, coded))
        or any(is_tagged(record.fields) for record in records.peek(50))
        or (coded and any(span_lists(record.fields) for record in records.peek()))
    ):
        return detect_records.propose(records, reading, options)
    return _for_plain_cells(table, records, reading, options)


def propose_text(table: Table, reading: Reading) -> TagColumns | TextColumn:
    """For a table whose labels are not wanted."""
    may_be_words = not reading.options.text_key and table.keys[1:] and table.find("text") is None
    is_words = may_be_words and not any(each.is_prose for each in _candidates(table))
    words = word_columns(table, reading) if is_words else None
    return words or TextColumn(_text_column(table, reading))
