"""Reads spaCy's DocBin files. They hold MessagePack, and no code."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.formats.containers import files
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.options import listed
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

_ENTITIES = "ents"
_BLOCK = 1 << 20


def _unpacked(path: Path) -> Iterator[bytes]:
    unpacker = zlib.decompressobj()
    with path.open("rb") as stream:
        while not unpacker.eof and (block := unpacker.unconsumed_tail or stream.read(_BLOCK)):
            yield unpacker.decompress(block, _BLOCK)


def is_doc_bin(path: Path) -> bool:
    try:
        return files.first_bytes(path)[:1] == b"x" and b"attrs" in next(_unpacked(path))[:100]
    except zlib.error:
        return path.suffix.lower() == ".spacy"


def _docs(path: Path) -> list[Any]:
    try:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    except ModuleNotFoundError:
        cause = tr(
            "this is spaCy's own format, which needs spaCy. Install Tagloom with its `spacy` "
            "extra, or run `pip install spacy`."
        )
        raise files.bad_input(path, 0, cause) from None
    files.check_size(path)
    try:
        size = 0
        for block in _unpacked(path):
            if (size := size + len(block)) > files.MAX_FILE_BYTES:
                raise files.bad_input(
                    path,
                    0,
                    tr(
                        "unpacked, it is over the limit of {bytes:,} bytes. Split it.",
                        bytes=files.MAX_FILE_BYTES,
                    ),
                )
        return list(DocBin().from_disk(path).get_docs(Vocab()))
    except (zlib.error, ValueError, LookupError, TypeError, AssertionError) as error:
        cause = tr("the spaCy file is damaged ({error}). Save it again.", error=files.shown(error))
        raise files.bad_input(path, 0, cause) from None


def _keys(path: Path, docs: list[Any], reading: Reading) -> list[str]:
    """The entities, or else a span group."""
    groups = [_ENTITIES] * any(doc.ents for doc in docs)
    groups += dict.fromkeys(key for doc in docs for key, group in doc.spans.items() if len(group))
    known = groups or listed(reading.options.spans_key)
    keys = reading.choose("spans_key", groups[:1] or [_ENTITIES], groups, known, (path, 0))
    reading.tell_other_spans([] if reading.options.spans_key else groups[1:])
    return keys


def read(path: Path, reading: Reading) -> Iterator[Document]:
    docs = _docs(path)
    keys = _keys(path, docs, reading)
    reading.explain(Message("tags_under", {"keys": ", ".join(keys)}))
    for number, doc in enumerate(docs, 1):
        builder = DocumentBuilder(reading, number, doc.text, files.name_of(path), number)
        groups = [doc.ents if key == _ENTITIES else doc.spans.get(key) for key in keys]
        is_labelled = any(
            doc.has_annotation("ENT_IOB") if key == _ENTITIES else key in doc.spans for key in keys
        )
        marks = [_mark(span) for group in groups for span in group or ()]
        yield (builder.add(marks) if is_labelled else builder).build()


def _mark(span: Any) -> Mark:
    refusal = None if span.label_ else "no_label"
    return Mark(span.start_char, span.end_char, span.label_ or "?", refusal=refusal)
