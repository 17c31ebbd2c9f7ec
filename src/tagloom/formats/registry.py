"""The table of formats, through which every corpus and every text to tag is read and written."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from tagloom.core.errors import Option, TagloomError
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.formats import generic
from tagloom.formats.containers.files import STANDARD_INPUT, bad_input, name_of
from tagloom.formats.containers.folders import (
    PARTS_SUFFIX,
    STANDOFF_SUFFIXES,
    by_split,
    entries_of,
    files_under,
    name_in,
)
from tagloom.formats.containers.parquet import is_parquet, read_parquet, tag_names_of
from tagloom.formats.containers.records import JSON_SUFFIXES, LINKED, Records, json_records
from tagloom.formats.detect.files import RECORDS, binary_format, file_format, holds_labels
from tagloom.formats.detect.records import records_format
from tagloom.formats.guard import guarded, with_unique_ids
from tagloom.formats.mapping.label_levels import cut_to_level
from tagloom.formats.options import WRITTEN_FORMATS, ReadOptions, known_format
from tagloom.formats.reading import Reading, Remarks
from tagloom.formats.tools import (
    brat,
    brat_writer,
    conll_writer,
    conllu,
    doccano,
    label_studio,
    label_studio_writer,
    native,
    plain,
    prodigy,
    pubtator,
    spacy_file,
    webanno,
)
from tagloom.formats.tools.brat_index import INDEX_NAME
from tagloom.text.account import SpanEvent, detail_event
from tagloom.text.details import ATTRIBUTE, RELATION, details_of
from tagloom.text.document import Document
from tagloom.text.store import checked_for_from_meta, checked_for_into_meta


@dataclass(frozen=True)
class Format:
    """A name that users give. It has a reader for a path, for JSON or Parquet records, or both."""

    read: Callable[[Path, Reading], Iterator[Document]] | None = None
    read_records: Callable[[Records, Reading], Iterator[Document]] | None = None
    write: Callable[[Path, Iterable[Document], str], list[SpanEvent]] | None = None
    written_for: tuple[str, ...] = ()  # an output's endings
    in_folder: tuple[str, ...] = ()  # the endings that it reads, if it reads a folder as one
    streams: bool = False  # in one pass, so from a pipe too
    also_in: tuple[str, ...] = ()  # the containers that may hold it, and then read it themselves
    holds: tuple[str, ...] = (RELATION, ATTRIBUTE)  # the kinds of detail that it is written with


FORMATS = {
    "tagloom": Format(None, native.read, native.write, (".jsonl",)),
    "conll": Format(
        generic.read_conll,
        None,
        conll_writer.write,
        (".conll", ".bio", ".iob", ".iob2", ".tsv", ".txt"),
        holds=(),
    ),
    "brat": Format(
        brat.read, None, brat_writer.write, ("",), in_folder=(".txt", *STANDOFF_SUFFIXES)
    ),
    "doccano": Format(None, doccano.read, doccano.write, holds=(RELATION,)),
    "label-studio": Format(
        None, label_studio.read, label_studio_writer.write, (".json",), also_in=("table",)
    ),
    "conllu": Format(conllu.read),
    "prodigy": Format(None, prodigy.read),
    "huggingface": Format(None, generic.read_tagged_json, also_in=("table",)),
    "json": Format(None, generic.read_json, also_in=("table",)),
    "table": Format(generic.read_table, streams=True),
    "inline": Format(
        generic.read_inline_lines, generic.read_inline_json, also_in=("table", "markup", RECORDS)
    ),
    "markup": Format(generic.read_xml),
    "webanno": Format(webanno.read),
    "pubtator": Format(pubtator.read),
    "spacy": Format(spacy_file.read),
    "lines": Format(plain.read_lines, in_folder=(".txt",), streams=True),
    "files": Format(plain.read_files, in_folder=(".txt",)),
}
_BY_CONTENT = ReadOptions()
_ABOUT_A_CORPUS = re.compile(
    rf"(?i)(readme|licen[cs]e|copying|citation)\b.*|{INDEX_NAME}|.*\.(md|conf|ini|db)"
)
_NO_CORPUS = re.compile(
    r"(?i).*\.(pdf|docx?|pptx?|png|jpe?g|gif|py|ipynb|sh|ya?ml|html?|log|zip|gz|dvc)"
)


@dataclass(frozen=True, slots=True)
class Corpus:
    documents: list[Document]
    account: list[SpanEvent]
    remarks: Remarks

    @property
    def format(self) -> str:
        return self.remarks.format


def _records(files: Sequence[Path], options: ReadOptions) -> Records:
    if len(files) == 1 and is_parquet(files[0]):
        return Records(lambda: read_parquet(files[0]), tag_names=tag_names_of(files[0]))
    return Records(lambda: json_records(files, options.encoding), len(files))


def _from_records(files: Sequence[Path], reading: Reading) -> Iterator[Document]:
    records = _records(files, reading.options)
    reading.remarks.format = name = reading.options.format or records_format(
        records, reading.options
    )
    read = FORMATS[name].read_records
    assert read is not None
    return read(records, reading)


def _from_file(path: Path, reading: Reading) -> Iterator[Document]:
    options, name = reading.options, reading.options.format
    if path.is_file():
        found = binary_format(path)
        if name is None or FORMATS[name].read_records:
            found = found or file_format(path, options)
        if name is None or found in FORMATS[name].also_in:
            name = found
        elif name == "conllu" and isinstance(options.tag_column, int):
            name = "conll"  # the tags have a column of their own
    elif name is None or not (FORMATS[name].streams and options.text_only):
        cause = tr("this is a pipe or a device. Save its content to a file first.")
        raise bad_input(path, 0, cause)
    if name is None or name == RECORDS or (read := FORMATS[name].read) is None:
        return _from_records([path], reading)
    reading.remarks.format = name
    return read(path, reading)


def _folder_format(files: Sequence[Path], options: ReadOptions) -> str | None:
    """None where each file is to be read by itself."""
    suffixes = {file.suffix.lower() for file in files}
    if options.format is not None:
        is_json = FORMATS[options.format].read is None and ".parquet" not in suffixes
        return RECORDS if is_json else options.format if FORMATS[options.format].in_folder else None
    has_standoff = not suffixes.isdisjoint(STANDOFF_SUFFIXES)
    if options.text_only and not options.text_key and ".txt" in suffixes and not has_standoff:
        return "files"
    if has_standoff or ".conf" in suffixes:
        return "brat"
    if suffixes & set(JSON_SUFFIXES) and ".parquet" not in suffixes:
        return RECORDS
    texts = [file for file in files if not _is_aside(file)]
    is_plain = texts and all(file.suffix.lower() == ".txt" for file in texts)
    return (
        "brat" if is_plain and not any(holds_labels(each, options) for each in texts[:20]) else None
    )


def _is_aside(file: Path) -> bool:
    return bool(_ABOUT_A_CORPUS.fullmatch(file.name) or _NO_CORPUS.fullmatch(file.name))


def tell_unread(files: Iterable[Path], reading: Reading) -> None:
    if unread := [file for file in files if not _ABOUT_A_CORPUS.fullmatch(file.name)]:
        reading.notify("other_files", count=len(unread), example=name_of(unread[0]))


def _from_folder(folder: Path, reading: Reading) -> Iterator[Document]:
    if folder.suffix == PARTS_SUFFIX and (parts := entries_of(folder)):
        return _from_parts(parts, reading)
    files = files_under(folder)
    name = _folder_format(files, reading.options)
    if name is not None:
        suffixes = JSON_SUFFIXES if name == RECORDS else FORMATS[name].in_folder
    else:
        suffixes = (".parquet",) * any(file.suffix.lower() == ".parquet" for file in files)
    chosen = [f for f in files if (f.suffix.lower() in suffixes if suffixes else not _is_aside(f))]
    if not suffixes and not reading.options.format:  # plain texts may lie beside their labels
        chosen = [
            f for f in chosen if f.suffix.lower() != ".txt" or holds_labels(f, reading.options)
        ]
    tell_unread(sorted(set(files) - set(chosen)), reading)
    if name is not None and name != RECORDS and (read := FORMATS[name].read):
        reading.remarks.format = name
        return _checked(folder, read(folder, reading), reading)
    if not chosen:
        raise bad_input(folder, 0, tr("the folder holds no files of a corpus. Check the path."))
    if len(named := by_split(chosen)) > 1 and not reading.options.text_only:
        first, second = (name_of(paths[0]) for paths in islice(named.values(), 2))
        reading.notify("splits_pooled", first=first, second=second)
    if name is None:
        return _from_parts(chosen, reading)
    return _checked(folder, _from_records(chosen, reading), reading)


def _from_parts(paths: Sequence[Path], reading: Reading) -> Iterator[Document]:
    """Each by its own content. Files number their documents alike, so a taken id gets a prefix."""
    taken: set[str] = set()
    formats: dict[str, None] = {}
    reading.explain(Message("files", {"count": len(paths)}))
    home = Path(os.path.commonpath([path.absolute().parent for path in paths]))
    for path in paths:
        prefix = name_in(home, path.absolute())
        part = Reading(reading.options, reading.account, reading.remarks)
        for document in _from_path(path, part):
            while str(document.id) in taken:
                document = replace(document, id=f"{prefix}:{document.id}")
            taken.add(str(document.id))
            yield document
        formats[reading.remarks.format] = None
        reading.remarks.format = ", ".join(formats)


def _check_named_format(path: Path, options: ReadOptions) -> None:
    """No span was read: refuse if that is because the wrong format was named."""
    by_content = Reading(replace(options, format=None))
    try:
        has_spans = any(document.spans for document in _from_path(path, by_content))
    except TagloomError:
        return
    if has_spans:
        cause = tr("it has no labels as {named}, but has spans as {found}. Leave out {option}.")
        found = by_content.remarks.format
        raise bad_input(path, 0, cause, named=options.format, found=found, option=Option("format"))


def _checked(path: Path, documents: Iterator[Document], reading: Reading) -> Iterator[Document]:
    options, name = reading.options, reading.remarks.format
    if not FORMATS[name].streams and not options.any_ids:  # a stream numbers its documents
        documents = with_unique_ids(documents)
    if options.text_only:
        yield from documents
        return
    has_spans, guessed = False, 0
    try:
        for document in guarded(path, documents, reading):
            has_spans, guessed = has_spans or bool(document.spans), guessed + document.is_guessed
            yield document
    except TagloomError as error:
        if options.format and not has_spans and error is reading.suspicion:
            _check_named_format(path, options)
        raise
    if options.format and not has_spans:
        _check_named_format(path, options)
    if guessed and name == "label-studio":
        reading.notify("predictions", count=guessed)
    elif guessed and not reading.remarks.has_check_marks:
        reading.notify("guesses", count=guessed, option="reviewed", choice=True)


def _from_path(path: Path, reading: Reading) -> Iterator[Document]:
    if path != STANDARD_INPUT and not path.exists():
        raise bad_input(path, 0, tr("there is no such file or folder. Check the path."))
    if path != STANDARD_INPUT and path.is_dir():
        return _from_folder(path, reading)
    return _checked(path, _from_file(path, reading), reading)


def iter_documents(path: Path | Sequence[Path], reading: Reading) -> Iterator[Document]:
    """Read a document at a time. `reading` gains the span account and the remarks as it goes."""
    paths = [Path(path)] if isinstance(path, str | Path) else path
    documents = _from_parts(paths, reading) if paths[1:] else _from_path(paths[0], reading)
    if reading.options.text_only:
        return documents
    return _shown(cut_to_level(map(checked_for_from_meta, documents), reading), reading.remarks)


def _shown(documents: Iterable[Document], remarks: Remarks) -> Iterator[Document]:
    for document in documents:
        remarks.show(document)
        yield document


def read_corpus(path: Path | Sequence[Path], options: ReadOptions = _BY_CONTENT) -> Corpus:
    reading = Reading(options)
    return Corpus(list(iter_documents(path, reading)), reading.account, reading.remarks)


def output_format(path: Path, format: str | None = None) -> str:
    """The format that is named, or else the one that the path's ending stands for."""
    if format is not None:
        return known_format(format, WRITTEN_FORMATS)
    suffix = "" if path.is_dir() else path.suffix.lower()
    for name, each in FORMATS.items():
        if suffix in each.written_for:
            return name
    message = tr(
        "the ending names no format. Add --to with one of {formats}.",
        formats=", ".join(WRITTEN_FORMATS),
    )
    raise bad_input(path, 0, message)


def _as_held(document: Document, format: str, account: list[SpanEvent]) -> Document:
    holds = FORMATS[format].holds
    if ATTRIBUTE not in holds:
        lost = (each for each in details_of(document) if each.kind not in holds)
        account += [detail_event(document, each, f"{each.kind}_not_held") for each in lost]
    if document.relations is None or format == "tagloom":
        return document
    if RELATION not in holds:
        return replace(document, relations=None)
    return replace(document, meta={**document.meta, LINKED: True})


def write_corpus(
    path: Path, documents: Iterable[Document], format: str | None = None, *, language: str = "auto"
) -> list[SpanEvent]:
    """Write atomically, and return what the format could not hold as it is.

    `language` is for CoNLL, which needs raw text cut into words.
    """
    path = Path(path)
    format = output_format(path, format)
    if format != "brat" and path.exists() and not path.is_file():
        raise bad_input(
            path,
            0,
            tr("this is not a file, and {format} is written to one. Name it.", format=format),
        )
    write = FORMATS[format].write
    assert write is not None
    not_held: list[SpanEvent] = []
    held = (_as_held(checked_for_into_meta(each), format, not_held) for each in documents)
    return write(path, held, language) + not_held
