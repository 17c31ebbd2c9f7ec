"""Applies `TextElements` to XML whose tags lie inside its text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tagloom.formats.containers.files import name_of
from tagloom.formats.containers.xml_file import Element
from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.inline import label_of
from tagloom.formats.mapping.mappings import TextElements
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

_STRUCTURE = frozenset({"p", "s", "br", "sentence", "paragraph", "div"})


def _texts(
    element: Element, names: frozenset[str], above: dict[str, str]
) -> Iterator[tuple[Element, dict[str, str]]]:
    """The elements that are documents, each with the attributes and plain values around it."""
    meta = above | element.attributes
    if element.name in names:
        yield element, meta
        return
    leaves = [child for child in element.children if not child.children and child.name not in names]
    counts = Counter(child.name for child in leaves)
    meta |= {
        child.name: child.text.strip()
        for child in leaves
        if counts[child.name] == 1 and child.content
    }
    for child in element.children:
        yield from _texts(child, names, meta)


def gather(element: Element, pieces: list[str], marks: list[Mark], length: int) -> int:
    """Adds its text to `pieces`, which hold `length` characters, and returns their new length."""
    for each in element.content:
        if isinstance(each, str) or each.name.lower() == "br":
            pieces.append(each if isinstance(each, str) else "\n")
            length += len(pieces[-1])
            continue
        start, length = length, gather(each, pieces, marks, length)
        # <p> is also a label in clinical corpora, where it lies within a line.
        is_structure = each.name.lower() in _STRUCTURE and not element.text.strip()
        if each.content and not is_structure:
            marks.append(Mark(start, length, label_of(each.name, each.attributes), line=each.line))
    return length


def read(path: Path, root: Element, mapping: TextElements, reading: Reading) -> Iterator[Document]:
    for number, (element, meta) in enumerate(_texts(root, mapping.names, {}), 1):
        gather(element, pieces := list[str](), marks := list[Mark](), 0)
        whole = "".join(pieces)
        text, shift = whole.strip(), len(whole) - len(whole.lstrip())
        for at, mark in enumerate(marks):
            start, end = (min(max(edge - shift, 0), len(text)) for edge in (mark.start, mark.end))
            marks[at] = replace(mark, start=start, end=end)
        name = meta.pop("id", number)
        builder = DocumentBuilder(reading, name, text, name_of(path), element.line, meta)
        yield builder.add(marks).build()
