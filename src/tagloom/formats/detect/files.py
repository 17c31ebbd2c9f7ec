"""Tells a file's format from its content."""

import io
import re
import zipfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import (
    BYTE_ORDER_MARK,
    ZIP_START,
    bad_input,
    first_bytes,
    read_text,
)
from tagloom.formats.containers.folders import STANDOFF_SUFFIXES, brat_pair
from tagloom.formats.containers.parquet import is_parquet
from tagloom.formats.containers.records import JSON_SUFFIXES
from tagloom.formats.detect.foreign import check_xml_or_json, check_yaml
from tagloom.formats.detect.table_signs import has_tag_column, is_surely_conll, is_table
from tagloom.formats.mapping import inline
from tagloom.formats.options import ReadOptions
from tagloom.formats.tools.conllu import NAMED_COLUMNS
from tagloom.formats.tools.pubtator import PASSAGE
from tagloom.formats.tools.spacy_file import is_doc_bin
from tagloom.formats.tools.webanno import SIGNATURE
from tagloom.text.tags import TAG

RECORDS = "records"  # JSON or Parquet, whose records tell the format

_JSON_START = re.compile(
    r"""\s*(\{\s*["}]|\{'|\[\s*[{\]]|\[\[|\[\s+\[\s*["\[]|\["[^\n]*",\s*[\[{])"""
)
_XML_START = re.compile(r"\s*(<\?xml|<!DOCTYPE|<[^\W\d][\w.:-]*(\s+[\w:]+=[^<>]*)?>\s*(\n|$))")
_CONLLU_WORD = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){8}\t(_|[^\t]*=[^\t]*)\s*")
_GZIP, _OLD_OFFICE = b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_SAMPLED_CHARACTERS = 200_000


def _column_format(lines: Sequence[str], options: ReadOptions) -> str | None:
    words = [line.rstrip("\r\n") for line in lines if line.strip() and line[0] != "#"][:50]
    if not words or not _CONLLU_WORD.fullmatch(words[0]):
        return None
    columns = list(zip(*(word.split("\t") for word in words), strict=False))
    has_own_column = any(all(map(TAG.fullmatch, each)) for each in columns[2:])
    return "conll" if has_own_column or isinstance(options.tag_column, int) else "conllu"


def _sampled_lines(path: Path, encoding: str) -> list[str]:
    head = read_text(path, encoding, _SAMPLED_CHARACTERS).removeprefix(BYTE_ORDER_MARK)
    lines = list(islice(io.StringIO(head, newline=""), 500))
    return lines[:-1] if lines[1:] and len(head) >= _SAMPLED_CHARACTERS - 1 else lines


def _text_format(path: Path, head: str, options: ReadOptions) -> str:
    first_line = head.lstrip().partition("\n")[0].rstrip()
    if first_line.startswith(SIGNATURE):
        return "webanno"
    if NAMED_COLUMNS.match(first_line):
        return "conllu"
    if (passage := PASSAGE.fullmatch(first_line)) and passage[2] == "t":
        return "pubtator"
    lines = _sampled_lines(path, options.encoding)
    has_tags = has_tag_column(lines)
    if first_line.startswith("<") and path.suffix.lower() == ".xml":
        return "markup"
    if (
        _XML_START.match(head)
        and not has_tags
        and (inline.tag_names(lines) or "<?xml" in first_line)
    ):
        return "markup"
    if name := _column_format(lines, options):
        return name
    if is_table(lines, options.text_key, path.suffix.lower() == ".csv"):
        return "table"
    return "inline" if inline.has_tags(lines) and not has_tags else "conll"


def holds_labels(path: Path, options: ReadOptions) -> bool:
    """Whether a .txt file is plainly more than text."""
    lines = read_text(path, options.encoding, 20_000).removeprefix(BYTE_ORDER_MARK).splitlines()
    is_marked = any(line.startswith(SIGNATURE) or PASSAGE.fullmatch(line) for line in lines[:1])
    return is_marked or has_tag_column(lines) or inline.has_tags(lines)


def _is_workbook(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except zipfile.BadZipFile:
        return path.suffix.lower() == ".xlsx"


def binary_format(path: Path) -> str | None:
    start = first_bytes(path)
    if start == ZIP_START and _is_workbook(path):
        return "table"
    if start == _OLD_OFFICE:
        raise bad_input(
            path,
            0,
            tr(
                "this is an old or password-protected Office file. Save it as .xlsx, with no "
                "password."
            ),
        )
    if start.startswith((ZIP_START, _GZIP)):
        raise bad_input(
            path,
            0,
            tr(
                "this is a compressed file, or an Office file other than .xlsx. Unpack it, or save "
                "it as .xlsx or text, first."
            ),
        )
    return RECORDS if is_parquet(path) else "spacy" if is_doc_bin(path) else None


def file_format(path: Path, options: ReadOptions) -> str:
    suffix = path.suffix.lower()
    if options.text_only and not options.text_key and suffix in (".txt", ".csv"):
        if suffix == ".csv":
            return "table"
        return "conll" if is_surely_conll(_sampled_lines(path, options.encoding)) else "lines"
    if suffix in STANDOFF_SUFFIXES or (suffix == ".txt" and brat_pair(path)[1:]):
        return "brat"
    head = read_text(path, options.encoding, 4096).removeprefix(BYTE_ORDER_MARK)
    if head.count("\0") * 10 > len(head):
        cause = tr("this is binary data, or UTF-16 text. For the latter add {option}.")
        raise bad_input(path, 0, cause, option=Option("encoding", "utf-16-le"))
    if not head.strip() or _JSON_START.match(head) or (suffix in JSON_SUFFIXES and "{" in head):
        check_xml_or_json(path, head, wants_spans=False)
        return RECORDS
    check_yaml(path, head)
    return _text_format(path, head, options)
