"""Reads what `prodigy db-out` writes."""

from collections.abc import Iterator
from pathlib import Path

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.marks import json_mark, offset_units, with_marks, without_marks
from tagloom.corpus.formats.offsets import Mark
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.records import Record, read_records
from tagloom.corpus.model import Document

_OWN_KEYS = ("spans", "tokens", "answer", "relations")


def _mark(record: Record, span: Record) -> Mark:
    fields = span.fields
    first, last = fields.get("token_start"), fields.get("token_end")  # the end is inclusive
    tokens = record.items("tokens")
    if type(first) is int and type(last) is int and 0 <= first <= last < len(tokens):
        words = [record.part(token, "a token").fields for token in tokens[first : last + 1]]
        by_tokens = {"start": words[0].get("start"), "end": words[-1].get("end")}
        fields = by_tokens | fields
        if by_tokens.items() <= fields.items() and all("text" in word for word in words):
            # The tokens' text shows how the offsets count.
            fields = {"text": " ".join(str(word["text"]) for word in words)} | fields
    rejected = fields.get("answer", "accept") != "accept"
    return json_mark(record, fields, "rejected in Prodigy" if rejected else None)


def _why_not_labelled(record: Record) -> str | None:
    match record.fields:
        case {"answer": answer} if answer != "accept":
            return "its document was rejected or ignored in Prodigy"
        case {"_view_id": "ner" | "spans"}:
            return "a yes-or-no answer in Prodigy does not label the whole text"
    return None


def read(path: Path, options: ReadOptions, account: list[SpanEvent]) -> Iterator[Document]:
    units = offset_units(options, "code-points", "utf-16")
    for record in read_records(path, options.encoding):
        internal_keys = (key for key in record.fields if key.startswith("_"))
        document = record.document(options.text_key or "text", (*_OWN_KEYS, *internal_keys))
        marks = [_mark(record, span) for span in record.parts("spans")]
        if reason := _why_not_labelled(record):
            yield without_marks(document, marks, reason, account, units)
        elif marks or "answer" in record.fields:  # an accepted text with no spans may lack the key
            yield with_marks(document, marks, account, units)
        else:
            yield document
