"""The pipeline's own corpus files: Tagloom's JSON Lines, with sentences and sources added.

These are files that Tagloom wrote, so they skip the checks that users' files get.
"""

import json
import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from tagloom.core.files import atomic_text
from tagloom.core.stored import StoredFormat
from tagloom.text.document import Document, Relation, Sentence, Span

FORMAT_VERSION = 1  # Users' files in Tagloom's JSON Lines have the same version.
_CORPUS_FILE = StoredFormat(FORMAT_VERSION)
# Files hold `Document.checked_for` under this key of the metadata, which labelling tools hand back.
CHECKED_FOR = "tagloom_checked_for"


def checked_for_into_meta(document: Document) -> Document:
    """Move `checked_for` into the metadata, where every format can hold it."""
    if document.checked_for is None:
        return document
    meta = {**document.meta, CHECKED_FOR: sorted(document.checked_for)}
    return replace(document, meta=meta, checked_for=None)


def checked_for_from_meta(document: Document) -> Document:
    """Undo `checked_for_into_meta`."""
    if not isinstance(listed := document.meta.get(CHECKED_FOR), list):
        return document
    meta = {key: value for key, value in document.meta.items() if key != CHECKED_FOR}
    return replace(document, meta=meta, checked_for=frozenset(map(str, listed)))


def span_record(span: Span) -> dict[str, Any]:
    record: dict[str, Any] = {"start": span.start, "end": span.end, "label": span.label}
    if span.score is not None:
        record["score"] = span.score
    if span.id is not None:
        record["id"] = span.id
    if span.attributes:
        record["attributes"] = dict(span.attributes)
    return record


def relation_record(relation: Relation) -> dict[str, Any]:
    record: dict[str, Any] = {"head": relation.head, "tail": relation.tail, "label": relation.label}
    if relation.score is not None:
        record["score"] = relation.score
    return record


def sentence_record(sentence: Sentence) -> dict[str, Any]:
    """`offsets` is flat: the first word's start and end, then the second's, and so on."""
    record: dict[str, Any] = {"offsets": list(chain.from_iterable(sentence.offsets))}
    if sentence.pos is not None:
        record["pos"] = sentence.pos
    if sentence.line:
        record["line"] = sentence.line
        if sentence.one_line:
            record["one_line"] = True
    return record


def sentence_from_record(text: str, record: dict[str, Any]) -> Sentence:
    flat = record["offsets"]
    offsets = tuple(zip(flat[::2], flat[1::2], strict=True))
    words = tuple([sys.intern(text[start:end]) for start, end in offsets])
    pos = tuple(map(sys.intern, record["pos"])) if "pos" in record else None
    return Sentence(words, offsets, pos, record.get("line", 0), "one_line" in record)


def _with_words(text: str, sentence: Sentence) -> dict[str, Any]:
    record = sentence_record(sentence)
    if sentence.words != tuple([text[start:end] for start, end in sentence.offsets]):
        record["words"] = sentence.words
    if sentence.tokens:
        record["tokens"] = sentence.tokens
    return record


def _from_words(text: str, record: dict[str, Any]) -> Sentence:
    sentence = sentence_from_record(text, record)
    given = {key: tuple(record[key]) for key in ("words", "tokens") if key in record}
    return replace(sentence, **given) if given else sentence  # type: ignore[arg-type]


def save_documents(path: Path, documents: Iterable[Document]) -> None:
    with atomic_text(path) as stream:
        for document in map(checked_for_into_meta, documents):
            record: dict[str, Any] = {"id": document.id, "text": document.text}
            if document.spans is not None:
                record["spans"] = [span_record(span) for span in document.spans]
            if document.relations is not None:
                record["relations"] = [relation_record(each) for each in document.relations]
            if document.meta:
                record["meta"] = document.meta
            if document.sentences is not None:
                record["sentences"] = [_with_words(document.text, e) for e in document.sentences]
            record["read_from"] = [document.file, document.line]
            record["version"] = FORMAT_VERSION
            stream.write(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n")


def _document(record: dict[str, Any]) -> Document:
    text, spans, sentences = record["text"], record.get("spans"), record.get("sentences")
    relations, (file, line) = record.get("relations"), record["read_from"]
    document = Document(
        record["id"],
        text,
        None if spans is None else tuple(Span(**span) for span in spans),
        None if sentences is None else tuple(_from_words(text, s) for s in sentences),
        record.get("meta", {}),
        file,
        line,
        relations=None if relations is None else tuple(Relation(**each) for each in relations),
    )
    return checked_for_from_meta(document)


def load_documents(path: Path) -> list[Document]:
    return _CORPUS_FILE.load_lines(path, _document)
