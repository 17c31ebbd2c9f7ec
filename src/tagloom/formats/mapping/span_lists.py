"""Reads records of any shape that hold a text, or tokens, and a list of spans."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from tagloom.core.errors import InputError, Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.key_paths import value_at
from tagloom.formats.containers.records import Record, Records
from tagloom.formats.detect.nesting import unwrapped
from tagloom.formats.detect.span_lists import Layer, find_layers, with_sure_quotes
from tagloom.formats.detect.span_rows import (
    ROWS,
    by_text,
    check_text_key,
    span_keys_of,
    text_key_of,
)
from tagloom.formats.detect.text_keys import Body, TextKeys
from tagloom.formats.detect.text_search import at_text
from tagloom.formats.mapping import tag_lists as huggingface
from tagloom.formats.mapping.builder import with_marks
from tagloom.formats.mapping.offsets import Mark, by_pieces
from tagloom.formats.mapping.phrases import by_phrase
from tagloom.formats.mapping.span_items import (
    is_plain_span,
    is_span_key,
    items_of,
    role_of,
    span_lists,
)
from tagloom.formats.mapping.word_lists import spread, tagged_key
from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.text.document import Document, Span


def _placed(layer: Layer, marks: list[Mark], record: Record, body: Body) -> list[Mark]:
    """Marks with their ends excluded, and in characters where they count the file's tokens."""
    text = body.document.text
    if role_of(layer.fields.quote or "") == "quote":
        marks = with_sure_quotes(marks, text, True)
    else:
        marks = [replace(mark, quote=None) for mark in marks]
    if layer.rule.ends_included:
        marks = [replace(mark, end=mark.end + 1) for mark in marks]
    if layer.rule.unit != "tokens" or body.tokens is None:
        return marks
    locate, placed = by_pieces(body.tokens), []
    for mark in marks:
        if (at := locate(mark.start, mark.end)) is None and not mark.refusal:
            raise record.error(
                tr(
                    "the {label} span at tokens {start}-{end} does not fit the {count} tokens. "
                    "Correct it, or say how the offsets count with {offsets} and {ends}."
                ),
                label=shown(mark.label),
                start=mark.start,
                end=mark.end - layer.rule.ends_included,
                count=len(body.tokens),
                offsets=Option("offsets"),
                ends=Option("ends"),
            )
        start, end = at or (0, 0)
        placed.append(replace(mark, start=start, end=end))
    return placed


def _documents(records: Records, reading: Reading) -> Iterator[Document]:
    options = reading.options
    keys, layers = find_layers(records, reading)
    _describe(keys, layers, reading)
    own_keys = [layer.path for layer in layers]
    repeated = 0
    for record in records:
        body = keys.body(record, own_keys, options)
        values = [(layer, value_at(record.fields, layer.path)) for layer in layers]
        if options.text_only or all(value is None for _, value in values):
            yield body.document
            continue
        reading.pass_over(relations=record.relation_count)
        spans: list[Span] = []
        for layer, value in values:
            names = options.tag_names or records.tag_names.get(layer.path[0], ())
            marks = layer.marks(record, items_of(value) if value else [], body, names)
            unit = layer.rule.unit
            if not layer.fields.start:
                marks, count = by_phrase(marks, body.document.text)
                repeated += count
            else:
                marks = _placed(layer, marks, record, body)
            unit = "code-points" if unit == "tokens" and body.tokens is not None else unit
            part = with_marks(body.document, marks, reading.account, [unit])
            if layer.fields.start and all(mark.quote is None for mark in marks):
                reading.doubt(part)
            spans += part.spans or ()
        document = replace(body.document, spans=tuple(dict.fromkeys(spans)))
        is_guessed = record.is_guessed or any(layer.is_guessed for layer in layers)
        yield reading.guessed(document) if is_guessed else document
    if repeated:
        reading.notify("phrases_repeated", count=repeated)


def _describe(keys: TextKeys, layers: Sequence[Layer], reading: Reading) -> None:
    if not layers or reading.options.text_only:
        reading.explain("text_under", text=keys.name)
        return
    reading.explain("spans_under", text=keys.name, keys=", ".join(each.name for each in layers))
    for layer in (layer for layer in layers if layer.fields.start):
        included = layer.rule.ends_included
        reading.explain(f"counting_{'included' if included else 'excluded'}", unit=layer.rule.unit)
        if layer.unit_assumed:
            reading.notify("unit_assumed", option="offsets", choice="tokens")
        if layer.ends_assumed:
            reading.notify(
                "ends_assumed", option="ends", choice="excluded" if included else "included"
            )


def is_tagged(fields: dict[str, Any]) -> bool:
    """A string of one word beside a code such as O or B-12 is no sign of tags."""
    key = tagged_key(laid_out := spread(fields))
    return key is not None and (not isinstance(fields.get(key), str) or len(laid_out[key]) > 1)


def counts_characters(records: Records, options: ReadOptions, fields: Mapping[str, Any]) -> bool:
    """Whether tokens or quotes leave it open that a file in a tool's shape counts as it does."""
    lists = span_lists(fields)
    has_quotes = any("text" in items[0] for items in lists.values())
    if not has_quotes and not any(isinstance(fields.get(k), list) for k in ("tokens", "words")):
        return True
    try:
        _, layers = find_layers(records, Reading(options))
    except InputError:
        return True
    return all(each.rule.unit != "tokens" and not each.rule.ends_included for each in layers)


def _gathered(records: Records, rows: Sequence[Mapping[str, Any]], reading: Reading) -> Records:
    """Where each record is one span, those of a text become one record."""
    rows = sorted(rows, key=len, reverse=True)
    text = reading.options.text_key or text_key_of(rows) or "text"
    if any(map(span_lists, rows)) or not (keys := span_keys_of(rows, text)):
        return records
    if not reading.options.text_key:
        check_text_key(next(records.peek()).file, rows, text, keys)
    reading.options = replace(reading.options, text_key=text, spans_key=ROWS)
    return Records(lambda: by_text(records.search(), text, keys))


def _suspect_pieces(records: Records, reading: Reading) -> None:
    """[{"text": "The "}, {"text": "pump", "entity": "Part"}] is one text, and not two."""
    for before, record in pairwise(records.peek(200)):
        for key in record.fields.keys() - before.fields.keys():
            if is_span_key(key) and isinstance(record.fields[key], str):
                cause = tr(
                    "the text seems to come in pieces, with a label under {key} on some. Join "
                    "them, and give each span's offsets.",
                    key=shown(key),
                )
                reading.suspect(record.error(cause))


def _has_spans(records: Records) -> bool:
    """Whether a list's name or shape says so. Any list of objects with numbers might be spans."""
    lists = (each for record in records.peek() for each in span_lists(record.fields).items())
    return any(is_span_key(path[-1]) or is_plain_span(items[0]) for path, items in lists)


def read(given: Records, reading: Reading) -> Iterator[Document]:
    options = reading.options
    records = unwrapped(given)
    sample = [record.fields for record in records.peek(50)]
    if not options.spans_key and not options.text_only and any(map(is_plain_span, sample)):
        records = _gathered(records, sample, reading)
        sample = [record.fields for record in records.peek(50)]
    if not sample:
        return iter(())
    has_spans = any(is_plain_span(i[0]) for fields in sample for i in span_lists(fields).values())
    by_tags = options.tag_column is not None or (not has_spans and any(map(is_tagged, sample)))
    if by_tags and not options.spans_key:
        return reading.with_distinct_ids(huggingface.read(records, reading))
    is_labelled = reading.options.spans_key or options.span_fields or _has_spans(records)
    if options.text_only or not is_labelled:
        records = at_text(records if is_labelled else given, reading)
    if not options.text_only:
        _suspect_pieces(records, reading)
    return reading.with_distinct_ids(_documents(records, reading))
