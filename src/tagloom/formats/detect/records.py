"""Tells which format JSON records are in, and proposes a mapping for those of no tool's."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from tagloom.core.errors import InputError
from tagloom.core.translation import tr
from tagloom.formats.clues import is_span_key
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.records import Records
from tagloom.formats.detect.nesting import collections_in, unwrapped
from tagloom.formats.detect.span_lists import find_span_lists
from tagloom.formats.detect.span_rows import gathered_by_text
from tagloom.formats.detect.tags import for_records
from tagloom.formats.detect.text_search import at_text
from tagloom.formats.mapping.inline import tag_names
from tagloom.formats.mapping.mappings import InlineTags, Mapping, TagKeys
from tagloom.formats.mapping.span_items import is_plain_span, span_lists
from tagloom.formats.mapping.word_lists import has_tokens, is_tagged
from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.formats.tools.signatures import DOCCANO_SPAN_KEYS, record_format

_SAMPLED = 50


def _counts_characters(records: Records, options: ReadOptions, fields: dict[str, Any]) -> bool:
    """Whether tokens or quotes leave it open that a file in a tool's shape counts as it does."""
    if not has_tokens(fields) and not any("text" in i[0] for i in span_lists(fields).values()):
        return True
    try:
        lists = find_span_lists(records, Reading(options), options).lists
    except InputError:
        return True
    return all(e.counting.unit != "tokens" and not e.counting.ends_included for e in lists)


def _tool_format(fields: dict[str, Any], name: str, records: Records, options: ReadOptions) -> str:
    """Scripts write the shapes of Tagloom and doccano with other keys and other counts."""
    if name not in ("tagloom", "doccano") or "Comments" in fields or "version" in fields:
        return name
    has_text = isinstance(fields.get(options.text_key or "text", fields.get("data")), str)
    return name if has_text and _counts_characters(records, options, fields) else "json"


def _hinted_format(fields: dict[str, Any], options: ReadOptions) -> str | None:
    """What a record with no spans and no tool's marks suggests."""
    if not has_tokens(fields):
        return "doccano" if any(fields.get(key) == [] for key in DOCCANO_SPAN_KEYS) else None
    has_tags = any("tag" in key or "label" in key or key == "ner" for key in fields)
    has_texts = any(isinstance(value, str) for key, value in fields.items() if key != "id")
    return "huggingface" if (has_tags and not options.text_only) or not has_texts else None


def records_format(records: Records, options: ReadOptions) -> str:
    """The first record with spans or tags decides. Failing that, the first with a hint does."""
    if options.spans_key or options.span_fields or options.offsets == "tokens":
        return "json"
    likely = None
    for record in records.peek():
        fields = record.fields
        name = record_format(fields)
        if name and (name != "tagloom" or fields["spans"]):
            found = _tool_format(fields, name, records, options)
            return "tagloom" if likely == "tagloom" and found != "json" else found
        is_flat = {list, dict, int}.isdisjoint(map(type, fields.values()))
        if is_flat and not name and record.number > _SAMPLED:
            continue
        if not name and is_tagged(fields):
            return "huggingface"
        lists = span_lists({key: value for key, value in fields.items() if key != "meta"})
        is_one_span = not name and is_plain_span(fields) and "1" not in fields
        if is_one_span or (lists and "version" not in fields):
            return "json"
        likely = likely or name or _hinted_format(fields, options)
    if unwrapped(records) is not records or _text_is_open(records, likely, options):
        return "json"
    return likely or "tagloom"


def _text_is_open(records: Records, likely: str | None, options: ReadOptions) -> bool:
    """Whether the text has to be looked for, as it is not plainly where the tools have theirs."""
    sample = [record.fields for record in records.peek(2)]
    if not sample or likely == "huggingface" or (likely and "data" in sample[0]):
        return False
    if not isinstance(sample[0].get(options.text_key or "text"), str):
        return True
    may_be_wrapper = not sample[1:] and any(collections_in(sample[0], by_id=False))
    return not likely and (may_be_wrapper or "2" in sample[0])


def inline_tags(records: Records, key: str) -> InlineTags:
    texts = (str(record.fields.get(key)) for record in records.peek())
    return InlineTags(frozenset(tag_names(texts)), key)


def _suspect_pieces(records: Records, reading: Reading) -> None:
    """[{"text": "The "}, {"text": "pump", "entity": "Part"}] is one text, and not two."""
    for before, record in pairwise(records.peek(200)):
        for key in record.fields.keys() - before.fields.keys():
            if is_span_key(key) and isinstance(record.fields[key], str):
                cause = tr(
                    "the text seems to come in pieces, with a label under {key} on some. Join "
                    "them, and give each span's offsets."
                )
                reading.suspect(record.error(cause, key=shown(key)))


def _has_spans(records: Records) -> bool:
    """Whether a list's name or shape says so. Any list of objects with numbers might be spans."""
    lists = (each for record in records.peek() for each in span_lists(record.fields).items())
    return any(is_span_key(path[-1]) or is_plain_span(items[0]) for path, items in lists)


def propose(given: Records, reading: Reading, options: ReadOptions) -> tuple[Records, Mapping]:
    """The records that are documents, which may lie inside those given, and how to read them.

    `options` are the reading's, with any key that the caller has settled already.
    """
    records = unwrapped(given)
    sample = [record.fields for record in records.peek(_SAMPLED)]
    if not sample:
        return records, TagKeys({})
    may_be_rows = not options.spans_key and not options.text_only
    if may_be_rows and any(map(is_plain_span, sample)) and not any(map(span_lists, sample)):
        rows = sorted(sample, key=len, reverse=True)
        if gathered := gathered_by_text(records, rows, options):
            records, options = gathered
    has_lists = any(is_plain_span(i[0]) for fields in sample for i in span_lists(fields).values())
    by_tags = options.tag_column is not None or (not has_lists and any(map(is_tagged, sample)))
    if by_tags and not options.spans_key:
        return records, for_records(records, reading, options)
    is_labelled = options.spans_key or options.span_fields or _has_spans(records)
    if options.text_only or not is_labelled:
        records, key = at_text(records if is_labelled else given, reading, options.text_key)
        options = replace(options, text_key=key)
    if not options.text_only:
        _suspect_pieces(records, reading)
    return records, find_span_lists(records, reading, options)
