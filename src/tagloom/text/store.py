"""The pipeline's own corpus files: Tagloom's JSON Lines, with sentences and sources added.

These are files that Tagloom wrote, so they skip the checks that users' files get.
"""

import json
import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from tagloom.core.files import atomic_text
from tagloom.text.document import SPLITS, Document, Sentence, Span

FORMAT_VERSION = 1


def span_record(span: Span) -> dict[str, Any]:
    record: dict[str, Any] = {"start": span.start, "end": span.end, "label": span.label}
    if span.score is not None:
        record["score"] = span.score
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


def save_documents(path: Path, documents: Iterable[Document]) -> None:
    with atomic_text(path) as stream:
        for document in documents:
            record: dict[str, Any] = {"id": document.id, "text": document.text}
            if document.spans is not None:
                record["spans"] = [span_record(span) for span in document.spans]
            if document.meta:
                record["meta"] = document.meta
            if document.sentences is not None:
                record["sentences"] = [sentence_record(each) for each in document.sentences]
            record["read_from"] = [document.file, document.line]
            record["version"] = FORMAT_VERSION
            stream.write(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n")


def _document(record: dict[str, Any]) -> Document:
    text, spans, sentences = record["text"], record.get("spans"), record.get("sentences")
    return Document(
        record["id"],
        text,
        None if spans is None else tuple(Span(**span) for span in spans),
        None if sentences is None else tuple(sentence_from_record(text, s) for s in sentences),
        record.get("meta", {}),
        *record["read_from"],
    )


def load_documents(path: Path) -> list[Document]:
    with path.open(encoding="utf-8", newline="\n") as stream:
        return [_document(json.loads(line)) for line in stream]


def load_splits(folder: Path) -> dict[str, list[Document]]:
    """A prepared corpus. A split that it lacks is an empty list."""
    return {split: load_documents(folder / f"{split}.jsonl") for split in SPLITS}
