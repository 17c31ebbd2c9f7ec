"""Reads XML: tags inside the text, or a text with its spans' offsets beside it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers import expat

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import (
    bad_input,
    check_length,
    check_size,
    name_of,
    read_text,
    shown,
)
from tagloom.formats.containers.records import Record, Records
from tagloom.formats.detect.foreign import check_xml_or_json
from tagloom.formats.mapping import span_lists as any_json
from tagloom.formats.mapping.builder import with_marks
from tagloom.formats.mapping.inline import label_of
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.mapping.span_items import role_of
from tagloom.formats.mapping.text_choice import SAMPLED_ROWS, candidates_in, certain, question
from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

MAX_XML_BYTES = 200_000_000
MAX_XML_DEPTH = 100
MAX_XML_ELEMENTS = 2_000_000

_PROLOG = re.compile(
    r"\ufeff?\s*(?:<\?xml[^>]*>)?(?:\s|<!--.*?-->|<\?[^>]*>)*+(?:<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>)?",
    re.DOTALL,
)
_LAYOUT = frozenset({"p", "s", "br", "sentence", "paragraph", "div"})


@dataclass(slots=True)
class _Element:
    name: str
    attributes: dict[str, str]
    line: int
    content: list["_Element | str"] = field(default_factory=list)

    @property
    def children(self) -> list["_Element"]:
        return [each for each in self.content if isinstance(each, _Element)]

    @property
    def text(self) -> str:
        return "".join(each for each in self.content if isinstance(each, str))

    @property
    def is_mixed(self) -> bool:
        """Whether it has text of its own, and elements with text among it."""
        return any(child.content for child in self.children) and bool(self.text.strip())


def _parse(path: Path, options: ReadOptions) -> _Element:
    """Under a root of our own, so that several roots are allowed, and no DTD can be declared."""
    check_size(path, MAX_XML_BYTES)
    text = read_text(path, options.encoding)
    check_xml_or_json(path, text, wants_spans=not options.text_only)
    prolog = found[0] if (found := _PROLOG.match(text)) else ""
    if "<!DOCTYPE" in text[: len(prolog) + 20] and "<!ENTITY" in text:
        raise bad_input(path, 0, tr("XML entities are not expanded. Write their text out instead."))
    if text.count("<") - text.count("</") > MAX_XML_ELEMENTS:
        raise bad_input(
            path,
            0,
            tr("it is over the limit of {limit:,} elements. Split it.", limit=MAX_XML_ELEMENTS),
        )
    stack = [top := _Element("", {}, 1)]
    parser = expat.ParserCreate()
    parser.buffer_text = True

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_XML_DEPTH + 1:
            cause = tr(
                "the XML nests deeper than the limit of {limit} levels. Flatten it.",
                limit=MAX_XML_DEPTH,
            )
            raise bad_input(path, parser.CurrentLineNumber, cause)
        stack[-1].content.append(element := _Element(name, attributes, parser.CurrentLineNumber))
        stack.append(element)

    def end(_: str) -> None:
        element = stack.pop()
        check_length(element.text.strip(), path, element.line)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda data: stack[-1].content.append(data)
    try:
        for piece in ("<file>", "\n" * prolog.count("\n"), text[len(prolog) :]):
            parser.Parse(piece)
        parser.Parse("</file>", True)
    except expat.ExpatError as error:
        cause = tr(
            "this is not valid XML ({problem}: column {column}). Close every tag, and write & as "
            "&amp; and < as &lt;.",
            problem=expat.ErrorString(error.code),
            column=error.offset + 1,
        )
        raise bad_input(path, error.lineno, cause) from None
    return top.children[0]


def _texts(
    element: _Element, names: set[str], above: dict[str, str]
) -> Iterator[tuple[_Element, dict[str, str]]]:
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


def _gather(element: _Element, pieces: list[str], marks: list[Mark], length: int) -> int:
    for each in element.content:
        if isinstance(each, str) or each.name.lower() == "br":
            pieces.append(each if isinstance(each, str) else "\n")
            length += len(pieces[-1])
            continue
        start, length = length, _gather(each, pieces, marks, length)
        # <p> is also a label in clinical corpora, where it lies within a line.
        is_layout = each.name.lower() in _LAYOUT and not element.text.strip()
        if each.content and not is_layout:
            marks.append(Mark(start, length, label_of(each.name, each.attributes), line=each.line))
    return length


def _document(
    number: int, element: _Element, meta: dict[str, str], file: str, reading: Reading
) -> Document:
    pieces: list[str] = []
    marks: list[Mark] = []
    _gather(element, pieces, marks, 0)
    whole = "".join(pieces)
    text = whole.strip()
    shift = len(whole) - len(whole.lstrip())

    def moved(offset: int) -> int:
        return min(max(offset - shift, 0), len(text))

    marks = [Mark(moved(m.start), moved(m.end), m.label, line=m.line) for m in marks]
    own = {key: value for key, value in meta.items() if key != "id"}
    document = Document(meta.get("id", number), text, meta=own, file=file, line=element.line)
    return with_marks(document, marks, reading.account)


def _as_json(element: _Element) -> Any:
    """For offsets that stand apart from their text."""
    children = element.children
    if not children and not element.attributes:
        return element.text
    if not children:
        given = {"text": element.text} if element.text.strip() else {}
        return given | element.attributes
    is_list = all("start" in map(role_of, child.attributes) for child in children)
    if is_list and not element.attributes and element.name != "file":
        return [{"element": child.name, **_as_json(child)} for child in children]
    fields: dict[str, Any] = dict(element.attributes)
    for child in children:
        if child.attributes.keys() == {"key"}:  # BioC's <infon key="type">
            fields[child.attributes["key"]] = child.text
        elif isinstance(value := _as_json(child), dict):
            if not isinstance(fields.get(child.name), list):
                fields[child.name] = []
            fields[child.name].append(value)
        elif (
            isinstance(fields.setdefault(child.name, value), str)
            and fields[child.name] is not value
        ):
            fields[child.name] = [{"text": fields[child.name]}, {"text": value}]
        elif isinstance(value, str) and isinstance(fields[child.name], list):
            fields[child.name].append({"text": value})
    return fields


def _holders(element: _Element, labels: set[str], key: str | None) -> Iterator[_Element]:
    """The topmost elements that hold labelled text, even if one span is all of it."""
    children = [child for child in element.children if child.content]
    if (
        element.is_mixed
        or (children and element.name == key)
        or any(c.name in labels for c in children)
    ):
        yield element
    else:
        for child in children:
            yield from _holders(child, labels, key)


def _whole_texts(element: _Element, names: set[str]) -> Iterator[dict[str, str]]:
    """The text of each element that is one of `names`, or has no others inside it."""
    if element.name in names or not element.children:
        _gather(element, pieces := list[str](), [], 0)
        yield {element.name: "".join(pieces).strip()}
    else:
        for child in element.children:
            yield from _whole_texts(child, names)


def _names_to_tag(root: _Element, names: set[str], path: Path, key: str | None) -> set[str]:
    """Markup such as <b> does not show which element is the text, as labels do."""
    candidates = candidates_in(islice(_whole_texts(root, names), SAMPLED_ROWS * 20))
    if key:
        if not (found := {each.name for each in candidates if f".{key}".endswith(f".{each.name}")}):
            raise question(path, 0, candidates, key)
        return found
    if any(each.is_prose and each.name not in names for each in candidates):
        if not (chosen := certain(candidates)):
            raise question(path, 0, candidates)
        return {chosen.name}
    return names


def read(path: Path, reading: Reading) -> Iterator[Document]:
    root, file = _parse(path, reading.options), name_of(path)
    key = reading.options.text_key
    mixed = list(_holders(root, set(), None))
    labels = {child.name for each in mixed for child in each.children} - {e.name for e in mixed}
    names = {element.name for element in _holders(root, labels, key)}
    if not names or reading.options.spans_key:
        fields = _as_json(root)
        record = Record(fields if isinstance(fields, dict) else {"text": fields}, file, 1, 1)
        return any_json.read(Records(lambda: iter([record])), reading)
    if reading.options.text_only:
        names, key = _names_to_tag(root, names, path, key), None
    if key and key not in names:
        cause = tr("no <{key}> holds tags, only {names}. Correct {option}.")
        raise bad_input(
            path, 0, cause, key=key, names=shown(sorted(names)), option=Option("text_key")
        )
    if key and (others := sorted(names - {key})):
        reading.notify("other_spans", others=", ".join(others), option="text_key", choice=others[0])
    names = {key} if key else names
    reading.explain("elements", names=", ".join(f"<{name}>" for name in sorted(names)))
    texts = enumerate(_texts(root, names, {}), 1)
    return reading.with_distinct_ids(_document(n, *text, file, reading) for n, text in texts)
