"""Reads brat's standoff format: NAME.txt, with its spans in NAME.ann."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from tagloom.corpus.formats.brat_index import FIX_TYPE, BratIndex, load_index
from tagloom.corpus.formats.folders import brat_pair, files_under, name_in
from tagloom.corpus.formats.offsets import Mark, choose_counting
from tagloom.corpus.formats.reading import Reading
from tagloom.corpus.formats.source import (
    bad_input,
    name_of,
    read_lines,
    read_text,
    shown,
)
from tagloom.corpus.model import Document
from tagloom.translation import tr

_RANGE = r"\d{1,12} +\d{1,12}"
_SPAN_LINE = re.compile(rf"T\S*[ \t]+(\S+)[ \t]+({_RANGE}(?: *; *{_RANGE})*)(?:[ \t](.*))?")
# Relations, events, attributes, normalisations, notes and equivalences hold no span.
_OTHER_LINE = re.compile(r"[REAMN]\d\S*\s|[#*]")


def _fragments(path: Path, encoding: str) -> list[list[Mark]]:
    """Each span's fragments, which all carry its whole quote."""
    spans = []
    for number, line in read_lines(path, encoding):
        if match := _SPAN_LINE.fullmatch(line.lstrip()):
            label, ranges, quote = match.groups()
            if label == FIX_TYPE:
                continue
            pairs = sorted(tuple(map(int, each.split())) for each in ranges.split(";"))
            length = sum(end - start + 1 for start, end in pairs) - 1
            if quote and len(quote) > length and "\t" in quote[length - 1 :]:
                quote = quote[: quote.index("\t", max(length - 1, 0))]  # a comment may follow
            quote = quote if quote and quote.strip() else None
            spans.append([Mark(start, end, label, quote, line=number) for start, end in pairs])
        elif line.strip() and not _OTHER_LINE.match(line.lstrip()):
            raise bad_input(
                path,
                number,
                tr(
                    "{line} is not a brat annotation. A span is written T1<tab>Label 0 4<tab>text.",
                    line=shown(line),
                ),
            )
    return spans


def _marks(text: str, spans: list[list[Mark]], units: Sequence[str]) -> list[Mark]:
    """brat parts a span at each line break. Fragments with only white space between are one."""
    marks = [replace(parts[0], end=parts[-1].end) if parts[1:] else parts[0] for parts in spans]
    if all(len(parts) == 1 for parts in spans):
        return marks
    locate = choose_counting(text, marks, units)
    for index, parts in enumerate(spans):
        gaps = (locate(before.end, after.start) for before, after in pairwise(parts))
        if any(gap and text[gap[0] : gap[1]].strip() for gap in gaps):
            marks[index] = replace(marks[index], quote=None, refusal="discontinuous")
    return marks


def _document(name: str, files: Mapping[str, Path], index: BratIndex, reading: Reading) -> Document:
    if ".txt" not in files:
        raise bad_input(files[".ann"], 0, tr("its text is missing. Put the .txt file beside it."))
    encoding = reading.options.encoding
    text = read_text(files[".txt"], encoding)
    identity, meta = index.documents.get(name, (name, {}))
    document = Document(identity, text, meta=meta, file=name_of(files.get(".ann", files[".txt"])))
    if ".ann" not in files:
        return document
    units = reading.units("code-points", "utf-16")
    marks = [
        replace(mark, label=index.labels[mark.label]) if mark.label in index.labels else mark
        for mark in _marks(text, _fragments(files[".ann"], encoding), units)
    ]
    document = reading.label(document, marks, *units)
    return reading.guessed(document) if files[".txt"].stem in index.guessed else document


def read(path: Path, reading: Reading) -> Iterator[Document]:
    """Read a folder and those inside it, or the one pair that a file belongs to."""
    if path.is_dir():
        folder, files = path, files_under(path, ".txt", ".ann")
    else:
        folder, files = path.parent, brat_pair(path)
    pairs: dict[str, dict[str, Path]] = {}
    for file in files:
        pairs.setdefault(name_in(folder, file.with_suffix("")), {})[file.suffix.lower()] = file
    index_in = cache(load_index)  # a folder that Tagloom wrote may have been put inside another
    index = index_in(folder)
    if not pairs and not index.checksums:
        raise bad_input(path, 0, tr("there are no .txt and .ann files here. Check the path."))
    written_first = [name for name in index.documents if name in pairs]
    for name in dict.fromkeys([*written_first, *pairs]):
        home = next(iter(pairs[name].values())).parent
        yield _document(name, pairs[name], index_in(home), reading)
