"""Applies `SpanLists`: records of any shape that hold a text, or tokens, and lists of spans."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from tagloom.formats.clues import role_of, whole_number
from tagloom.formats.containers.key_paths import value_at, without
from tagloom.formats.containers.records import Record, Records
from tagloom.formats.mapping.builder import DocumentBuilder, json_mark
from tagloom.formats.mapping.json_details import linked, with_details
from tagloom.formats.mapping.mappings import SpanFields, SpanList, SpanLists
from tagloom.formats.mapping.offsets import Mark, Range, cuts_word
from tagloom.formats.mapping.span_items import BROKEN, LINE, Item, items_of
from tagloom.formats.mapping.text_choice import candidates_in, question
from tagloom.formats.mapping.tokens import TokenText, aligned
from tagloom.formats.mapping.word_lists import sentences_in
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

PHRASE_GAP = re.compile(r"\s*[;,|、，；]\s*")
_VERDICT = re.compile(r"(?i)(is_?)?(entity|valid|correct|accept(ed)?)")


def plain(text: str) -> str:
    return "".join(text.split()).casefold()


def builder_of(record: Record, mapping: SpanLists, reading: Reading) -> DocumentBuilder:
    """The record's text, with its sentences where it has tokens that are the text's own."""
    text = value_at(record.fields, mapping.text) if mapping.text else None
    tokens = value_at(record.fields, mapping.tokens) if mapping.tokens else None
    sentences = sentences_in(tokens)
    is_null = mapping.text and text is None and mapping.text[0] in record.fields
    if is_null and sentences is None and reading.options.text_only:
        text = ""  # as a table's blank cell is
    if not isinstance(text, str) and sentences is None and tokens != []:
        raise question(record.file, record.line, candidates_in([record.fields]), mapping.text_name)
    used = [mapping.text, mapping.tokens, *mapping.ignored, *(each.path for each in mapping.lists)]
    meta = replace(record, fields=without(record.fields, [*filter(None, used)])).meta(())
    if isinstance(text, str):
        words = aligned(text, sentences) if sentences else None
        return DocumentBuilder(reading, record.id(), text, record.file, record.line, meta, words)
    joined = TokenText(reading)
    for sentence in filter(None, sentences or ()):
        joined.add(sentence, {}, record.line)
    return joined.builder(record.id(), record.file, record.line, meta)


def _place(item: Item, fields: SpanFields) -> tuple[object, object, bool]:
    """The start, the end, and whether there is a gap between them."""
    start, end = item.get(fields.start or ""), item.get(fields.end or "")
    if isinstance(start, tuple):
        gaps = (b - a != 1 for a, b in pairwise(start)) if fields.is_index_list else ()
        return start[0], start[-1], any(gaps)
    first, length = whole_number(start), whole_number(end)
    if fields.end_is_length and first is not None and length is not None:
        return first, first + length, False
    return start, end, False


def _item_marks(record: Record, item: Item, spans: SpanList, names: Sequence[str]) -> list[Mark]:
    """One for each of the item's labels. `names` are for labels that are numbered."""
    fields = spans.fields
    start, end, has_gap = _place(item, fields) if fields.start else (0, 0, False)
    span = {"start": start, "end": end, "text": item.get(fields.quote or "")}
    if type(score := item.get(fields.score or "")) in (int, float):
        span["score"] = score
    if LINE in item:
        record = Record(record.fields, record.file, item[LINE])
    given = item.get(fields.label) if fields.label else spans.path[-1]
    labels = [
        names[each] if type(each) is int and 0 <= each < len(names) else each
        for each in (given if isinstance(given, tuple) else [given])
    ]
    refusal = "discontinuous" if has_gap or BROKEN in item else None
    if any(value is False and _VERDICT.fullmatch(key) for key, value in item.items()):
        refusal = "not_an_entity"
    marks = (json_mark(record, span | {"label": each}, refusal, record.line) for each in labels)
    return [with_details(mark, item, vars(fields).values()) for mark in marks]


def sentence_starts(builder: DocumentBuilder) -> list[int]:
    """In tokens."""
    return [0, *accumulate(map(len, builder.sentences or ()))]


def marks_of(
    record: Record,
    items: Sequence[Item],
    spans: SpanList,
    builder: DocumentBuilder,
    names: Sequence[str] = (),
) -> list[Mark]:
    """As the file counts them, but from the start of the record's text."""
    firsts = sentence_starts(builder)
    # BioC counts from the start of the article, and says under `offset` where a passage starts.
    base = whole_number(record.fields.get("offset")) if spans.fields.quote else None
    marks = []
    for item in items:
        index = whole_number(item.get(spans.fields.sentence or "")) or 0
        for mark in _item_marks(record, item, spans, names):
            shift = firsts[index] if 0 <= index < len(firsts) else 0
            shift -= base if base and mark.start >= base else 0
            marks.append(
                replace(mark, start=mark.start + shift, end=mark.end + shift) if shift else mark
            )
    return marks


def with_sure_quotes(marks: Sequence[Mark], text: str, insist: bool) -> list[Mark]:
    """Drops the quotes that cannot check their span, as they are in another case or absent.

    An absent one may be a synonym. With `insist` it is kept, and so becomes an error.
    """
    if all(mark.quote is None or mark.quote in text for mark in marks):
        return list(marks)
    squeezed, folded = "".join(text.split()), plain(text)

    def is_sure(quote: str) -> bool:
        return "".join(quote.split()) in squeezed or (insist and plain(quote) not in folded)

    return [m if m.quote is None or is_sure(m.quote) else replace(m, quote=None) for m in marks]


def _places_of(text: str, phrase: str) -> list[Range]:
    """Where a phrase stands as whole words; failing that, in another case or inside a word."""
    pattern = r"\s*".join(map(re.escape, phrase.split()))
    for flags, whole in ((0, True), (re.IGNORECASE, True), (0, False)):
        found = [each.span() for each in re.finditer(pattern, text, flags)] if pattern else []
        if found := [at for at in found if not (whole and cuts_word(text, *at))]:
            return found
    return []


def _by_phrase(marks: Sequence[Mark], text: str) -> tuple[list[Mark], int]:
    """Marks for phrases with no offsets, and how many stood in more places than were listed."""
    listings: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        phrase = (mark.quote or "").strip()
        for part in [phrase] if _places_of(text, phrase) else PHRASE_GAP.split(phrase):
            listings[part].append(replace(mark, quote=part))
    placed, repeated = [], 0
    taken = bytearray(len(text))
    for phrase in sorted(listings, key=len, reverse=True):
        group, places = listings[phrase], _places_of(text, phrase)
        # "pump" is not meant inside "feed pump" where it also stands alone.
        places = [(s, e) for s, e in places if not (taken[s] and taken[e - 1])] or places
        if not places:
            placed += [replace(mark, refusal="phrase_not_found") for mark in group]
            continue
        pairs = list(zip(group, places, strict=False))
        if len(group) != len(places):
            repeated += len(places) > 1
            pairs = [(mark, at) for mark in {m.label: m for m in group}.values() for at in places]
        for mark, (start, end) in pairs:
            placed.append(replace(mark, start=start, end=end, quote=None))
            taken[start:end] = b"\1" * (end - start)
    return placed, repeated


def read(records: Records, mapping: SpanLists, reading: Reading) -> Iterator[Document]:
    repeated = 0
    for record in records:
        builder = builder_of(record, mapping, reading)
        values = [(spans, value_at(record.fields, spans.path)) for spans in mapping.lists]
        if all(value is None for _, value in values):
            yield builder.build()
            continue
        reading.pass_over(relations=len(record.relations or ()) * (len(values) > 1))
        for spans, value in values:
            names = reading.options.tag_names or records.tag_names.get(spans.path[0], ())
            marks = marks_of(record, items_of(value) if value else [], spans, builder, names)
            if len(values) == 1:
                marks = list(linked(builder, record, marks))
            if not spans.fields.start:
                marks, count = _by_phrase(marks, builder.text)
                repeated += count
            elif role_of(spans.fields.quote or "") == "quote":
                marks = with_sure_quotes(marks, builder.text, insist=True)
            elif spans.fields.quote:  # such as `value`, which may hold a standard form
                marks = [replace(mark, quote=None) for mark in marks]
            builder.add(marks, spans.counting, vouched=not spans.fields.start)
        yield builder.build(record.is_guessed or any(each.is_guessed for each in mapping.lists))
    if repeated:
        reading.notify("phrases_repeated", count=repeated)
