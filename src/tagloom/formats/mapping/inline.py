"""Reads texts that hold their own tags: The <Part>feed pump</Part> tripped."""

import html
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of, read_lines
from tagloom.formats.containers.records import Records
from tagloom.formats.mapping.builder import with_marks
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
    [
        "a",
        "b",
        "i",
        "u",
        "p",
        "em",
        "strong",
        "span",
        "div",
        "font",
        "br",
        "li",
        "ul",
        "ol",
        "table",
        "tr",
        "td",
        "th",
        "tbody",
        "thead",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "sub",
        "sup",
        "code",
        "pre",
        "html",
        "head",
        "body",
        "title",
        "script",
        "style",
        "small",
        "blockquote",
    ]
)
# Elements that say only "this is a span", and give its label in an attribute.
_GENERIC = frozenset(
    [
        "enamex",
        "timex",
        "numex",
        "ne",
        "entity",
        "ent",
        "e",
        "name",
        "rs",
        "span",
        "mark",
        "annotation",
        "tag",
        "cons",
    ]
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


def labelled(document: Document, names: Collection[str], reading: Reading) -> Document:
    """The document with the tags taken out of its text, as its spans."""
    text, names = _from_open_nlp(document.text), {*names, *tag_names([document.text])}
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
            if opened:
                cause = tr(
                    "</{name}> closes <{opened}>. Correct the tags.",
                    name=name,
                    opened=opened[-1][0],
                )
            else:
                cause = tr("</{name}> closes nothing. Correct the tags.", name=name)
            raise bad_input(document.file, document.line, cause)
    if opened:
        cause = tr(
            "<{opened}> is never closed. Close it within the same line or cell.",
            opened=opened[-1][0],
        )
        raise bad_input(document.file, document.line, cause)
    bare = replace(document, text="".join(pieces) + _unescaped(text[done:]))
    return with_marks(bare, marks, reading.account)


def from_records(records: Records, key: str, reading: Reading) -> Iterator[Document]:
    names = tag_names(str(record.fields.get(key)) for record in records.peek())
    reading.explain("tags_under", keys=key)
    documents = (labelled(record.document(key, ()), names, reading) for record in records)
    return reading.with_distinct_ids(documents)


def read(path: Path, reading: Reading) -> Iterator[Document]:
    """A document for each line that is not blank."""
    encoding, file = reading.options.encoding, name_of(path)
    names = tag_names(line for _, line in islice(read_lines(path, encoding), 20_000))
    lines = (each for each in read_lines(path, encoding) if each[1].strip())
    for number, (line, text) in enumerate(lines, 1):
        yield labelled(Document(number, text, file=file, line=line), names, reading)
