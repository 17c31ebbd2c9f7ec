"""Reads brat's standoff format: NAME.txt, with its spans in NAME.ann."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of, read_lines, read_one_text, shown
from tagloom.formats.containers.folders import STANDOFF_SUFFIXES, brat_pair, files_under, name_in
from tagloom.formats.containers.records import LINKED
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.counting import MarkedText, for_one_text
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.formats.tools.brat_details import LINK_LINE, BratDetails
from tagloom.formats.tools.brat_index import FIX_TYPE, BratIndex, load_index
from tagloom.formats.tools.unopened import count_unopened
from tagloom.text.document import Document

_RANGE = r"\d{1,12} +\d{1,12}"
_SPAN_LINE = re.compile(rf"(T\S*)[ \t]+(\S+)[ \t]+({_RANGE}(?: *; *{_RANGE})*)(?:[ \t](.*))?")


def _fragments(path: Path, details: BratDetails, reading: Reading) -> list[list[Mark]]:
    """Each span's fragments, which all carry its whole quote. Other lines go to `details`."""
    spans = []
    for number, line in read_lines(path, reading.options.encoding):
        if match := _SPAN_LINE.fullmatch(line.lstrip()):
            name, label, ranges, quote = match.groups()
            if label == FIX_TYPE:
                continue
            pairs = sorted(tuple(map(int, each.split())) for each in ranges.split(";"))
            length = sum(end - start + 1 for start, end in pairs) - 1
            if quote and len(quote) > length and "\t" in quote[length - 1 :]:
                quote = quote[: quote.index("\t", max(length - 1, 0))]  # a comment may follow
            quote = quote if quote and quote.strip() else None
            spans.append(
                [Mark(start, end, label, quote, line=number, id=name) for start, end in pairs]
            )
        elif line.strip() and not details.take(line):
            raise bad_input(
                path,
                number,
                tr(
                    "{line} is not a brat annotation. A span is written T1<tab>Label 0 4<tab>text, "
                    "and a relation R1<tab>Type Arg1:T1 Arg2:T2.",
                    line=shown(line),
                ),
            )
    return spans


def _marks(text: str, spans: list[list[Mark]], units: Sequence[str]) -> list[Mark]:
    """brat parts a span at each line break. Fragments with only white space between are one."""
    marks = [replace(parts[0], end=parts[-1].end) if parts[1:] else parts[0] for parts in spans]
    if all(len(parts) == 1 for parts in spans):
        return marks
    locate = for_one_text(MarkedText(text, marks), units)
    for index, parts in enumerate(spans):
        gaps = (locate(before.end, after.start) for before, after in pairwise(parts))
        if any(gap and text[gap[0] : gap[1]].strip() for gap in gaps):
            marks[index] = replace(marks[index], quote=None, refusal="discontinuous")
    return marks


def _standoff(files: Mapping[str, Path]) -> list[Path]:
    """The .ann file, or else the .a1 and .a2 files, which each hold some of the spans."""
    found = [files[suffix] for suffix in STANDOFF_SUFFIXES if suffix in files]
    return found[:1] if ".ann" in files else found


def _document(
    name: str, files: Mapping[str, Path], index: BratIndex, has_relations: bool, reading: Reading
) -> Document:
    standoff = _standoff(files)
    if ".txt" not in files:
        raise bad_input(standoff[0], 0, tr("its text is missing. Put the .txt file beside it."))
    text = read_one_text(files[".txt"], reading.options.encoding)
    identity, meta = index.documents.get(name, (name, {}))
    file = name_of([*standoff, files[".txt"]][0])
    builder = DocumentBuilder(reading, identity, text, file, meta=meta).link((), is_usual=False)
    if not standoff:
        return builder.build()
    details = BratDetails(index)
    spans = [span for each in standoff for span in _fragments(each, details, reading)]
    units = reading.units("code-points", "utf-16")
    marks = [
        replace(mark, label=index.labels[mark.label]) if mark.label in index.labels else mark
        for mark in _marks(text, spans, units)
    ]
    if attributes := details.attributes():
        marks = [replace(mark, attributes=attributes.get(mark.id or "", {})) for mark in marks]
        for attribute, owner in details.ownerless(mark.id for mark in marks):
            builder.leave_out_detail(attribute, owner, "attribute_lost_span")
    builder.link(details.relations(), is_usual=has_relations)
    return builder.label(marks, *units).build(files[".txt"].stem in index.guessed)


def _unopened(pairs: Mapping[str, Mapping[str, Path]], reading: Reading) -> set[str]:
    """brat lists a text only if it has an .ann file, so people make empty ones for them all."""

    def as_listed(name: str) -> list[str]:
        return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]

    names = sorted(
        (n for n, files in pairs.items() if {".txt", ".ann"} <= files.keys()), key=as_listed
    )
    count = count_unopened([pairs[name][".ann"].stat().st_size > 0 for name in names], reading)
    return set(names[len(names) - count :])


def read(path: Path, reading: Reading) -> Iterator[Document]:
    """Read a folder and those inside it, or the one pair that a file belongs to."""
    if path.is_dir():
        folder, files = path, files_under(path, ".txt", *STANDOFF_SUFFIXES)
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
    indexes = {name: index_in(next(iter(each.values())).parent) for name, each in pairs.items()}
    # Tagloom writes an empty .ann file only for a text that has nothing to label.
    others = {n: p for n, p in pairs.items() if f"{Path(n).name}.ann" not in indexes[n].checksums}
    unopened = _unopened(others, reading)
    standoff = (file for each in pairs.values() for file in _standoff(each))
    has_relations = any(LINK_LINE.search(file.read_bytes()) for file in standoff) and not any(
        LINKED in meta for _, meta in index.documents.values()
    )
    for name in dict.fromkeys([*written_first, *pairs]):
        kept = {".txt": pairs[name][".txt"]} if name in unopened else pairs[name]
        yield _document(name, kept, indexes[name], has_relations, reading)
