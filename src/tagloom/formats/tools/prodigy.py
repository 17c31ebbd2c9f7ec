"""Reads what `prodigy db-out` writes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tagloom.core.translation import tr
from tagloom.formats.containers.records import Record, Records
from tagloom.formats.mapping.builder import DocumentBuilder, json_mark, record_builder
from tagloom.formats.mapping.json_details import linked, with_details
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

_OWN_KEYS = ("spans", "tokens", "answer", "relations")
_UNITS = ("code-points", "utf-16")
_PIECE = re.compile(r"\n##\w|\[CLS\]|<s>|[Ġ▁]")


def _has_word_pieces(record: Record) -> bool:
    """Their text is a tokenizer's spelling, and so no quote."""
    texts = [str(token.get("text")) for token in record.items("tokens") if type(token) is dict]
    return bool(_PIECE.search("\n".join(texts)))


def _mark(record: Record, span: Record, by_pieces: bool) -> Mark:
    fields = span.fields
    first, last = fields.get("token_start"), fields.get("token_end")  # the end is inclusive
    tokens = record.items("tokens")
    if type(first) is int and type(last) is int and 0 <= first <= last < len(tokens):
        words = [record.part(token, tr("a token")).fields for token in tokens[first : last + 1]]
        by_tokens = {"start": words[0].get("start"), "end": words[-1].get("end")}
        fields = by_tokens | fields
        is_quoted = not by_pieces and all("text" in word for word in words)
        if is_quoted and by_tokens.items() <= fields.items():
            # The tokens' text shows how the offsets count.
            fields = {"text": " ".join(str(word["text"]) for word in words)} | fields
    rejected = fields.get("answer", "accept") != "accept"
    mark = json_mark(record, fields, "prodigy_rejected" if rejected else None)
    # A later pass over the text has relations of its own, so a span is named by what it is.
    return replace(with_details(mark, fields), id=f"{mark.label}:{mark.start}-{mark.end}")


def _why_not_labelled(record: Record) -> str | None:
    match record.fields:
        case {"answer": answer} if answer != "accept":
            return "prodigy_document_rejected"
        case {"_view_id": "ner" | "spans"}:
            return "prodigy_binary"
    return None


def _after_pass(earlier: Sequence[Mark], later: Sequence[Mark]) -> list[Mark]:
    """A later pass adds spans, and replaces one that it relabels or gives other edges."""
    again = {(mark.start, mark.end, mark.label) for mark in later if not mark.refusal}

    def is_replaced(old: Mark) -> bool:
        return any(
            (start, end) == (old.start, old.end)
            or (label == old.label and start < old.end and old.start < end)
            for start, end, label in again
        )

    kept = (mark for mark in earlier if (mark.start, mark.end, mark.label) not in again)
    return [
        *(replace(m, refusal="prodigy_replaced") if is_replaced(m) else m for m in kept),
        *later,
    ]


def _answers(
    records: Records, reading: Reading
) -> Iterator[tuple[Record, DocumentBuilder, list[Mark] | None]]:
    """Each record with its marks; None where it does not label its text."""
    for record in records:
        internal_keys = (key for key in record.fields if key.startswith("_"))
        text_key = reading.options.text_key or "text"
        builder = record_builder(record, text_key, (*_OWN_KEYS, *internal_keys), reading)
        spans = record.parts("spans")
        by_pieces = bool(spans) and _has_word_pieces(record)
        marks = [_mark(record, span, by_pieces) for span in spans]
        linked(builder, record, marks)
        if reason := _why_not_labelled(record):
            builder.leave_out(marks, reason, *_UNITS)
            yield record, builder, None
        else:  # an accepted text with no spans may lack the key
            yield record, builder, marks if marks or "answer" in record.fields else None


def _merged(records: Records, reading: Reading) -> Iterator[Document]:
    texts: dict[object, tuple[DocumentBuilder, list[Mark] | None]] = {}
    merged = 0
    for record, builder, marks in _answers(records, reading):
        key: object = record.number
        if marks is not None and {"_input_hash", "_task_hash"} <= record.fields.keys():
            key = (builder.text, str(record.fields.get("id")))
        if marks is not None and (who := record.fields.get("_annotator_id")):
            builder.note_version(str(who), marks, *_UNITS)
        if key in texts:
            later, (builder, earlier) = builder.relations, texts[key]
            if later is not None:
                builder.relations = tuple(dict.fromkeys([*(builder.relations or ()), *later]))
            marks, merged = _after_pass(earlier or (), marks or ()), merged + 1
        texts[key] = builder, marks
    if merged:
        reading.notify("passes", count=merged)
    for builder, marks in texts.values():
        yield (builder if marks is None else builder.label(marks, *_UNITS)).build()


def read(records: Records, reading: Reading) -> Iterator[Document]:
    """Prodigy cuts a text into sentences that all keep its id."""
    if reading.options.text_only:  # which must stream
        return reading.with_distinct_ids(each[1].build() for each in _answers(records, reading))
    return reading.with_distinct_ids(_merged(records, reading))
