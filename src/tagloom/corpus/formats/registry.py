"""Reads and writes a corpus in any of the formats."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats import (
    brat,
    brat_writer,
    conll,
    conll_writer,
    conllu,
    doccano,
    huggingface,
    label_studio,
    native,
    prodigy,
)
from tagloom.corpus.formats.detect import detect_format
from tagloom.corpus.formats.options import WRITTEN_FORMATS, Corpus, ReadOptions, known_format
from tagloom.corpus.formats.source import bad_input, shown
from tagloom.corpus.model import Document

Reader = Callable[[Path, ReadOptions, list[SpanEvent]], Iterator[Document]]
Writer = Callable[[Path, Iterable[Document], str], list[SpanEvent]]

_READERS: dict[str, Reader] = {
    "tagloom": native.read,
    "conll": conll.read,
    "conllu": conllu.read,
    "brat": brat.read,
    "doccano": doccano.read,
    "label-studio": label_studio.read,
    "prodigy": prodigy.read,
    "huggingface": huggingface.read,
}
_WRITERS: dict[str, Writer] = {
    "tagloom": native.write,
    "conll": conll_writer.write,
    "brat": brat_writer.write,
    "doccano": doccano.write,
    "label-studio": label_studio.write,
}
_FORMAT_OF_SUFFIX = {
    ".jsonl": "tagloom",
    ".json": "label-studio",
    "": "brat",
    **dict.fromkeys((".conll", ".bio", ".iob", ".iob2", ".tsv", ".txt"), "conll"),
}
_BY_CONTENT = ReadOptions()


def _read(
    path: Path, format: str, options: ReadOptions, account: list[SpanEvent]
) -> Iterator[Document]:
    if path.is_dir() and format in ("conll", "conllu"):
        raise bad_input(path, 0, f"this is a folder, and {format} is read from one file.")
    if format == "conllu" and isinstance(options.tag_column, int):
        format = "conll"  # the tags have a column of their own
    first_uses: dict[str, tuple[str, int]] = {}
    for document in _READERS[format](path, options, account):
        if (key := str(document.id)) in first_uses:
            file, line = first_uses[key]
            place = f"line {line}" if file == document.file else file
            raise bad_input(
                document.file,
                document.line,
                f"the id {shown(document.id)} was used before, in {place}. Give "
                "each document an id of its own; one without an id is numbered by its place.",
            )
        first_uses[key] = (document.file, document.line)
        yield document


def iter_documents(
    path: Path, options: ReadOptions = _BY_CONTENT, account: list[SpanEvent] | None = None
) -> Iterator[Document]:
    """Read a document at a time, adding to `account` each span that is moved or left out."""
    path = Path(path)
    return _read(path, detect_format(path, options), options, [] if account is None else account)


def read_corpus(path: Path, options: ReadOptions = _BY_CONTENT) -> Corpus:
    path = Path(path)
    format = detect_format(path, options)
    account: list[SpanEvent] = []
    return Corpus(list(_read(path, format, options, account)), account, format)


def output_format(path: Path, format: str | None = None) -> str:
    """The format that is named, or else the one that the path's ending stands for."""
    if format is not None:
        return known_format(format, WRITTEN_FORMATS)
    if path.is_dir():
        return "brat"
    if path.suffix.lower() not in _FORMAT_OF_SUFFIX:
        message = f"the ending names no format. Add --to with one of {', '.join(WRITTEN_FORMATS)}."
        raise bad_input(path, 0, message)
    return _FORMAT_OF_SUFFIX[path.suffix.lower()]


def write_corpus(
    path: Path, documents: Iterable[Document], format: str | None = None, *, language: str = "auto"
) -> list[SpanEvent]:
    """Write atomically, and return the spans that the format could not hold as they are.

    `language` is for CoNLL, which needs raw text cut into words.
    """
    path = Path(path)
    format = output_format(path, format)
    if format != "brat" and path.exists() and not path.is_file():
        raise bad_input(path, 0, f"this is not a file, and {format} is written to one. Name it.")
    return _WRITERS[format](path, documents, language)
