"""Tagloom's own JSON Lines: {"id", "text", "spans": [{"start", "end", "label"}]}."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from tagloom.core.errors import Option
from tagloom.core.files import atomic_text
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.records import GUESSED, Record, Records, json_line
from tagloom.formats.mapping.builder import json_mark, record_builder
from tagloom.formats.mapping.json_details import linked, with_details
from tagloom.formats.mapping.offsets import cuts_word
from tagloom.formats.reading import Reading
from tagloom.formats.tools.signatures import record_format
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document, Sentence
from tagloom.text.store import (
    FORMAT_VERSION,
    relation_record,
    sentence_from_record,
    sentence_record,
    span_record,
)


def _check_version(record: Record) -> None:
    version = record.fields.get("version")
    if version is not None and version not in range(1, FORMAT_VERSION + 1):
        raise record.error(
            tr(
                '"version" is {version}, and this Tagloom reads version {supported} of its format. '
                'Upgrade Tagloom, or move a version of your own under "meta".',
                version=shown(version),
                supported=FORMAT_VERSION,
            )
        )


def _is_sentence(fields: dict[str, Any], first: int, length: int) -> bool:
    offsets, pos = fields.get("offsets"), fields.get("pos", [])
    return (
        isinstance(offsets, list)
        and set(map(type, offsets)) == {int}
        and len(offsets) % 2 == 0
        and all(before <= after for before, after in pairwise([first, *offsets, length]))
        and all(map(int.__lt__, offsets[::2], offsets[1::2]))
        and isinstance(pos, list)
        and ("pos" not in fields or (set(map(type, pos)) == {str} and len(pos) * 2 == len(offsets)))
        and type(fields.get("line", 0)) is int
    )


def _sentences(record: Record, text: str) -> tuple[Sentence, ...]:
    sentences: list[Sentence] = []
    for part in record.parts("sentences"):
        if not _is_sentence(part.fields, sentences[-1].end if sentences else 0, len(text)):
            raise record.error(
                tr(
                    'sentence {number} does not fit the text: "offsets" must give each word\'s '
                    'start and end, in order. If you edited the text, remove "sentences".',
                    number=len(sentences) + 1,
                )
            )
        sentences.append(sentence_from_record(text, part.fields))
    return tuple(sentences)


def _gives_sentences(record: Record) -> bool:
    """A `sentences` key of another shape is the user's own metadata."""
    match record.fields.get("sentences"):
        case [] | [{"offsets": _}, *_]:
            return True
    return False


def _document(record: Record, is_scored: bool, reading: Reading) -> Document:
    options = reading.options
    _check_version(record)
    if options.format is None and (other := record_format(record.fields)) not in (None, "tagloom"):
        raise record.error(
            tr(
                "this record looks like {other}, unlike those above it. If those have no spans, "
                "add {option}; otherwise put each format in a file of its own."
            ),
            other=other,
            option=Option("format", other),
        )
    gives_sentences = _gives_sentences(record)
    own_keys = ["spans", "version", "read_from", *(["sentences"] if gives_sentences else [])]
    builder = record_builder(record, options.text_key or "text", own_keys, reading)
    builder.keeps_ids = "version" in record.fields
    if gives_sentences:
        sentences = _sentences(record, builder.text)
        builder.sentences = sentences if sentences or not builder.text.strip() else None
    is_guessed = False
    if record.fields.get("spans") is not None:
        spans = [span.fields for span in record.parts("spans")]
        marks = linked(builder, record, [with_details(json_mark(record, s), s) for s in spans])
        is_guessed = is_scored or record.is_guessed
        builder.label(marks, "code-points", vouched="version" in record.fields or is_guessed)
    match record.fields.get("read_from"):
        case [str(file), int(line)] if file:
            builder.file, builder.line = file, line
    return builder.build(is_guessed)


def read(records: Records, reading: Reading) -> Iterator[Document]:
    is_scored = records.are_scored("spans")
    return (_document(record, is_scored, reading) for record in records)


def document_record(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if (spans := document.spans_or_guesses) is not None:
        record["spans"] = [span_record(span) for span in spans]
    if document.relations is not None:
        record["relations"] = [relation_record(each) for each in document.relations]
    if document.is_guessed:
        record[GUESSED] = True
    elif any(span.score is not None for span in spans or ()):
        record[GUESSED] = False  # or their scores would pass them off as guesses
    if document.meta:
        record["meta"] = dict(document.meta)
    if document.sentences is not None:
        record["sentences"] = [sentence_record(replace(s, line=0)) for s in document.sentences]
    # The version also vouches for spans inside words, which might otherwise pass for miscounted.
    if (document.sentences, document.relations) != (None, None) or any(
        span.id
        or span.attributes
        or (not document.is_guessed and cuts_word(document.text, span.start, span.end))
        for span in spans or ()
    ):
        record["version"] = FORMAT_VERSION
    return record


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    with atomic_text(path) as stream:
        stream.writelines(json_line(document_record(document)) for document in documents)
    return []
