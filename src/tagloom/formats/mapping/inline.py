"""Applies `InlineTags` to texts that hold their own tags: The <Part>feed pump</Part> tripped."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of, read_lines
from tagloom.formats.containers.records import Records
from tagloom.formats.mapping.builder import DocumentBuilder, record_builder
from tagloom.formats.mapping.mappings import InlineTags
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

_NAME = r"[^\W\d][\w.:/・-]{0,80}?"
_TAG = re.compile(
    rf"<(/?)({_NAME})((?:\s+[\w:-]+\s*=\s*(?:\"[^\"<]*\"|'[^'<]*'|[^\s\"'<>]+))*)\s*(/?)>"
)
_CLOSING = re.compile(rf"</({_NAME})\s*>")
_OPEN_NLP = re.compile(r"<START:([\w-]+)> ([^<]*) <END>")
_ATTRIBUTE = re.compile(r"([\w:-]+)\s*=\s*[\"']?((?<=\")[^\"]*|(?<=')[^']*|[^\s\"']+)")
_ESCAPE = re.compile(r"&(?:lt|gt|amp|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
HTML = frozenset(
    {"html", "head", "body", "title", "script", "style", "div", "p", "br", "pre", "blockquote"}
    | {"a", "b", "i", "u", "em", "strong", "span", "font", "sub", "sup", "code", "small"}
    | {"li", "ul", "ol", "table", "tr", "td", "th", "tbody", "thead"}
    | {f"h{level}" for level in range(1, 7)}
)
# Elements that say only "this is a span", and give its label in an attribute.
_GENERIC = frozenset(
    {"enamex", "timex", "numex", "ne", "entity", "ent", "e", "name", "rs", "cons"}
    | {"span", "mark", "annotation", "tag"}
)
_LABEL_ATTRIBUTES = ("type", "label", "category", "class", "sem")


def label_of(element: str, attributes: Mapping[str, str]) -> str:
    if element.lower() not in _GENERIC:
        return element
    given = {name.lower(): value.strip() for name, value in attributes.items()}
    return next(filter(None, map(given.get, _LABEL_ATTRIBUTES)), element)


def _from_open_nlp(text: str) -> str:
    return _OPEN_NLP.sub(r"<\1>\2</\1>", text) if "<START:" in text else text


def tag_names(texts: Iterable[str]) -> set[str]:
    """Only a name that is closed somewhere is a tag, so that <unknown> stays text."""
    marked = (_from_open_nlp(text) for text in texts if "<" in text)
    return {name for text in marked for name in _CLOSING.findall(text)}


def has_tags(texts: Iterable[str]) -> bool:
    """HTML's layout is no labelling."""
    return bool({name.lower() for name in tag_names(texts)} - HTML)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: html.unescape(escape[0]), text) if "&" in text else text


def _labelled(builder: DocumentBuilder, mapping: InlineTags) -> Document:
    """Takes the tags out of the builder's text, and makes them its spans."""
    text, names = _from_open_nlp(builder.text), mapping.names | tag_names([builder.text])
    pieces, marks, length, done = [], [], 0, 0
    opened: list[tuple[str, str, int]] = []
    for tag in _TAG.finditer(text):
        closes, name, attributes, is_empty = tag.groups()
        if name not in names or is_empty:
            continue
        pieces.append(_unescaped(text[done : tag.start()]))
        length, done = length + len(pieces[-1]), tag.end()
        if not closes:
            opened.append((name, label_of(name, dict(_ATTRIBUTE.findall(attributes))), length))
        elif opened and opened[-1][0] == name:
            _, label, start = opened.pop()
            marks.append(Mark(start, length, label))
        else:
            cause = tr("</{name}> closes nothing. Correct the tags.")
            cause = tr("</{name}> closes <{opened}>. Correct the tags.") if opened else cause
            last = opened[-1][0] if opened else ""
            raise bad_input(builder.file, builder.line, cause, name=name, opened=last)
    if opened:
        cause = tr("<{opened}> is never closed. Close it within the same line or cell.")
        raise bad_input(builder.file, builder.line, cause, opened=opened[-1][0])
    builder.text = "".join(pieces) + _unescaped(text[done:])
    return builder.add(marks).build()


def from_records(records: Records, mapping: InlineTags, reading: Reading) -> Iterator[Document]:
    for record in records:
        yield _labelled(record_builder(record, mapping.text or "", (), reading), mapping)


def from_lines(path: Path, mapping: InlineTags, reading: Reading) -> Iterator[Document]:
    """A document for each line that is not blank."""
    lines = (each for each in read_lines(path, reading.options.encoding) if each[1].strip())
    file = name_of(path)
    for number, (line, text) in enumerate(lines, 1):
        yield _labelled(DocumentBuilder(reading, number, text, file, line), mapping)
