"""Writes a brat folder."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tagloom.core.files import atomic_folder
from tagloom.core.outputs import check_new
from tagloom.formats.tools.brat_index import FIX_TYPE, BratIndex, save_index
from tagloom.text.account import SpanEvent
from tagloom.text.details import details_of
from tagloom.text.document import Document, Span

_LONGEST_NAME = 60  # characters; a file system allows 255 bytes
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_MAY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
_PLAIN_VALUE = re.compile(r"[^\W_][\w.:/-]*")
_WITHIN_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


class _Names:
    """Gives out names that differ even on a file system that ignores case."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def unused(self, wanted: str) -> str:
        name, key = wanted, wanted.casefold()
        while name.casefold() in self._uses:
            self._uses[key] += 1
            name = f"{wanted}-{self._uses[key]}"
        self._uses[name.casefold()] = 1
        return name


def _safe_name(identity: str | int) -> str:
    name = re.sub(r"[^\w.-]|^[.-]", "_", str(identity))[:_LONGEST_NAME]
    return f"_{name}" if not name or _WINDOWS_DEVICE.match(name) else name


def _type_name(label: str, number: int) -> str:
    """brat allows only these characters in a type. visual.conf shows the real label."""
    name = re.sub(r"[^a-zA-Z0-9_-]", "_", label)
    return name if label.isascii() and name.strip("_-") == name else f"Label{number + 1}"


class _Vocabulary:
    """brat's spelling for each label, type of relation, attribute and value that is written."""

    def __init__(self) -> None:
        self._names = _Names()
        self.spellings: dict[str, str] = {}
        self.values: dict[str, Any] = {}  # by their spelling, where that differs
        self._value_spellings: dict[str, str] = {}
        self._entities, self._relations = set[str](), set[str]()
        self._attributes: dict[str, set[str]] = {}

    def _spelling(self, name: str) -> str:
        if name not in self.spellings:
            self.spellings[name] = self._names.unused(_type_name(name, len(self.spellings)))
        return self.spellings[name]

    def entity(self, label: str) -> str:
        self._entities.add(spelling := self._spelling(label))
        return spelling

    def relation(self, label: str) -> str:
        self._relations.add(spelling := self._spelling(label))
        return spelling

    def attribute(self, name: str, owner: str, value: Any) -> str:
        values = self._attributes.setdefault(spelling := self._spelling(name), set())
        if value is True:
            return f"{spelling} {owner}"
        if not (isinstance(value, str) and _PLAIN_VALUE.fullmatch(value)):
            word = self._value_spellings.setdefault(repr(value), f"_value{len(self.values) + 1}")
            self.values[word], value = value, word
        values.add(value)
        return f"{spelling} {owner} {value}"

    def configuration(self) -> dict[str, str]:
        relations = (f"{name}\tArg1:<ENTITY>, Arg2:<ENTITY>" for name in sorted(self._relations))
        attributes = (
            f"{name}\tArg:<ENTITY>" + f", Value:{'|'.join(sorted(values))}" * bool(values)
            for name, values in sorted(self._attributes.items())
        )
        sections = {
            "entities": sorted(self._entities),
            "relations": [_MAY_OVERLAP, *relations],
            "events": [],
            "attributes": list(attributes),
        }
        # In visual.conf, a bar parts a label from its short forms.
        shown = {
            n: " ".join(label.replace("|", "¦").split()) for label, n in self.spellings.items()
        }
        labels = [f"{name} | {label}" for name, label in sorted(shown.items())]
        return {
            "annotation.conf": _in_sections(sections),
            "visual.conf": _in_sections({"labels": labels, "drawing": []}),
        }


def _in_sections(sections: dict[str, list[str]]) -> str:
    return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())


def _detail_lines(document: Document, vocabulary: _Vocabulary) -> Iterator[str]:
    numbers = {span: n for n, span in enumerate(document.spans_or_guesses or (), 1)}
    written = Counter[str]()
    for each in details_of(document):
        written[each.kind] += 1
        number, head = written[each.kind], f"T{numbers[each.head]}"
        if each.tail is None:
            yield f"A{number}\t{vocabulary.attribute(each.name, head, each.value)}\n"
        else:
            name = vocabulary.relation(each.name)
            yield f"R{number}\t{name} Arg1:{head} Arg2:T{numbers[each.tail]}\n"


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _annotation_line(text: str, number: int, span: Span, label: str) -> str:
    """An annotation is one line, so brat parts a span where its text breaks."""
    parts = list(_WITHIN_LINE.finditer(text, span.start, span.end))
    ranges = ";".join(f"{part.start()} {part.end()}" for part in parts)
    quote = " ".join(part[0] for part in parts)
    return f"T{number}\t{label} {ranges or f'{span.start} {span.end}'}\t{quote}\n"


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    check_new(path, ())
    index, names, vocabulary = BratIndex(), _Names(), _Vocabulary()

    def save(file: Path, text: str) -> None:
        file.write_bytes(content := text.encode())
        index.checksums[file.name] = _checksum(content)

    with atomic_folder(path.resolve()) as draft:
        for document in documents:
            name = names.unused(_safe_name(document.id))
            index.documents[name] = (document.id, dict(document.meta))
            save(draft / f"{name}.txt", document.text)
            if (spans := document.spans_or_guesses) is None:
                continue
            if document.is_guessed:
                index.guessed.add(name)
            lines = []
            for number, span in enumerate(spans, 1):
                label = vocabulary.entity(span.label)
                lines.append(_annotation_line(document.text, number, span, label))
            lines += _detail_lines(document, vocabulary)
            for number, fix in enumerate(document.fixes, len(spans) + 1):
                both = (*fix.present, *fix.suggested)
                place = Span(min(s.start for s in both), max(s.end for s in both), FIX_TYPE)
                vocabulary.entity(FIX_TYPE)
                lines.append(_annotation_line(document.text, number, place, FIX_TYPE))
                lines.append(f"#{number}\tAnnotatorNotes T{number}\t{fix.note}\n")
            save(draft / f"{name}.ann", "".join(lines))
        for name, content in vocabulary.configuration().items():
            save(draft / name, content)
        index.labels = {
            brat: label for label, brat in vocabulary.spellings.items() if brat != label
        }
        index.values = vocabulary.values
        save_index(draft, index)
    return []
