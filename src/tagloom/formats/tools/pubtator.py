"""Reads PubTator: ID|t|title, ID|a|abstract, then a line for each span."""

import re
from collections.abc import Iterator
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of, read_lines, shown
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

PASSAGE = re.compile(r"([^|\s]+)\|([ta])\|(.*)")
_SPAN = re.compile(r"([^\t]+)\t(\d{1,12})\t(\d{1,12})\t([^\t]*)\t([^\t]+)(\t.*)?")
_RELATION = re.compile(r"[^\t]+\t[^\t\d][^\t]*(\t[^\t]*){2,}")


def _mark(text: str, span: re.Match[str], line: int) -> Mark:
    start, end, quote = int(span[2]), int(span[3]), span[4]
    # PubTator's own corpora put spaces for quotation marks in a span's text.
    is_alike = [*filter(str.isalnum, quote)] == [*filter(str.isalnum, text[start:end])]
    return Mark(start, end, span[5].strip(), text[start:end] if is_alike else quote, line=line)


def _articles(path: Path, reading: Reading) -> Iterator[tuple[DocumentBuilder, list[Mark]]]:
    name, text, first, marks = "", "", 0, list[Mark]()
    for number, line in read_lines(path, reading.options.encoding):
        if passage := PASSAGE.fullmatch(line):
            if passage[2] == "a" and passage[1] == name:
                text += f"\n{passage[3]}"  # offsets count one character between the two
                continue
            if name:
                yield DocumentBuilder(reading, name, text, name_of(path), first), marks
            name, text, first, marks = passage[1], passage[3], number, []
        elif (span := _SPAN.fullmatch(line)) and span[1] == name and span[5].strip():
            marks.append(_mark(text, span, number))
        elif _RELATION.fullmatch(line) and not span:
            reading.pass_over(relations=1)
        elif line.strip():
            raise bad_input(
                path,
                number,
                tr(
                    "{line} is no PubTator line of the article above it. A span is ID, start, end, "
                    "text and label, parted by tabs.",
                    line=shown(line),
                ),
            )
    if name:
        yield DocumentBuilder(reading, name, text, name_of(path), first), marks


def read(path: Path, reading: Reading) -> Iterator[Document]:
    is_labelled = any(marks for _, marks in _articles(path, Reading(reading.options)))
    return reading.with_distinct_ids(
        (builder.label(marks, "code-points", "bytes") if is_labelled else builder).build()
        for builder, marks in _articles(path, reading)
    )
