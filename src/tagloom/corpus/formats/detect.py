"""Tells a corpus's format from its content."""

import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.records import JSON_SUFFIXES, read_records
from tagloom.corpus.formats.source import (
    BYTE_ORDER_MARK,
    bad_input,
    brat_pair,
    files_under,
    read_lines,
    read_text,
)
from tagloom.corpus.formats.tokens import TAG

TOKEN_KEYS = ("tokens", "words")
DOCCANO_SPAN_KEYS = ("entities", "label", "labels", "annotations")

_SAMPLE_RECORDS = 1000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\{\'|\[\s*[{\]]|\[\[)')
_CONLLU_WORD = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){8}\t(_|[^\t]*=[^\t]*)\s*")
_ARCHIVE_STARTS = (b"PK\x03\x04", b"\x1f\x8b")


def is_parquet(path: Path) -> bool:
    return path.is_file() and _first_bytes(path) == b"PAR1"


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4)


def holds_regions(value: object) -> bool:
    """Whether this is a list of spans as Label Studio's JSON-MIN export has them."""
    match value:
        case [{"start": _, "labels": _}, *_]:
            return True
    return False


def holds_doccano_spans(value: object) -> bool:
    match value:
        case [[_, _, *_] | {"start_offset": _} | {"start": _}, *_]:
            return True
    return False


def record_format(fields: Mapping[str, Any]) -> str | None:
    """None for a record that several formats could hold, such as one with only text."""
    match fields:
        case (
            {"answer": "accept" | "reject" | "ignore"}
            | {"_input_hash": _}
            | {"_task_hash": _}
            | {"tokens": [{"start": _}, *_], "text": _}
        ):
            return "prodigy"
        case {"spans": _}:
            return "tagloom"
        case {"data": dict()} if "text" not in fields:
            return "label-studio"
        case {"task": dict(), "result": _} | {"annotation_id": _, "annotator": _}:
            return "label-studio"
    if any(map(holds_regions, fields.values())):
        return "label-studio"
    if any(holds_doccano_spans(fields.get(key)) for key in DOCCANO_SPAN_KEYS):
        return "doccano"
    if any(isinstance(fields.get(key), list) for key in TOKEN_KEYS):
        has_tags = any("tag" in key or "label" in key or key == "ner" for key in fields)
        return "huggingface" if has_tags or "text" not in fields else None
    return "doccano" if any(fields.get(key) == [] for key in DOCCANO_SPAN_KEYS) else None


def _json_format(path: Path, encoding: str) -> str:
    records = islice(read_records(path, encoding), _SAMPLE_RECORDS)
    return next(filter(None, (record_format(each.fields) for each in records)), "tagloom")


def _column_format(path: Path, options: ReadOptions) -> str:
    lines = (line for _, line in read_lines(path, options.encoding))
    words = list(islice((line for line in lines if line.strip() and line[0] != "#"), 50))
    if not words or isinstance(options.tag_column, int) or not _CONLLU_WORD.fullmatch(words[0]):
        return "conll"
    columns = list(zip(*(word.split("\t") for word in words), strict=False))
    return "conll" if any(all(map(TAG.fullmatch, each)) for each in columns[2:]) else "conllu"


def _folder_format(path: Path, encoding: str) -> str:
    if files_under(path, ".ann", ".conf"):
        return "brat"
    if files_under(path, *JSON_SUFFIXES):
        return _json_format(path, encoding)
    if files_under(path, ".txt"):
        return "brat"
    raise bad_input(
        path, 0, "the folder holds no .txt, .ann or JSON files. Give the corpus's file instead."
    )


def detect_format(path: Path, options: ReadOptions) -> str:
    if not path.exists():
        raise bad_input(path, 0, "there is no such file or folder. Check the path.")
    if not path.is_file() and not path.is_dir():
        raise bad_input(path, 0, "this is a pipe or a device. Save its content to a file first.")
    if path.is_file() and _first_bytes(path).startswith(_ARCHIVE_STARTS):
        message = "this is an archive or an Office file. Unpack it, or save it as text, first."
        raise bad_input(path, 0, message)
    if options.format is not None:
        return options.format
    if path.is_dir():
        return _folder_format(path, options.encoding)
    if is_parquet(path):
        return "huggingface"
    if path.suffix.lower() == ".ann" or (path.suffix.lower() == ".txt" and brat_pair(path)[1:]):
        return "brat"
    head = read_text(path, options.encoding, 4096).removeprefix(BYTE_ORDER_MARK)
    if "\0" in head:
        message = "this is binary data, or UTF-16 text. For the latter add --encoding utf-16-le."
        raise bad_input(path, 0, message)
    if _JSON_START.match(head) or (path.suffix.lower() in JSON_SUFFIXES and "{" in head):
        return _json_format(path, options.encoding)
    return _column_format(path, options) if head.strip() else "tagloom"
