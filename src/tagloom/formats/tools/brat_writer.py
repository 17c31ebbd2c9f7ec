"""Writes a brat folder."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from tagloom.core.files import atomic_folder
from tagloom.core.outputs import check_new
from tagloom.formats.tools.brat_index import FIX_TYPE, BratIndex, save_index
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document, Span

_LONGEST_NAME = 60  # characters; a file system allows 255 bytes
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_MAY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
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


def _configuration(spellings: dict[str, str]) -> dict[str, str]:
    types = "".join(f"{name}\n" for name in sorted(spellings.values()))
    # In visual.conf, a bar parts a label from its short forms.
    shown = {name: " ".join(label.replace("|", "¦").split()) for label, name in spellings.items()}
    labels = "".join(f"{name} | {label}\n" for name, label in sorted(shown.items()))
    return {
        "annotation.conf": (
            f"[entities]\n{types}\n[relations]\n{_MAY_OVERLAP}\n\n[events]\n\n[attributes]\n"
        ),
        "visual.conf": f"[labels]\n{labels}\n[drawing]\n",
    }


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
    index, names, label_names = BratIndex(), _Names(), _Names()
    spellings: dict[str, str] = {}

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
                if span.label not in spellings:
                    spellings[span.label] = label_names.unused(
                        _type_name(span.label, len(spellings))
                    )
                lines.append(_annotation_line(document.text, number, span, spellings[span.label]))
            for number, fix in enumerate(document.fixes, len(spans) + 1):
                both = (*fix.present, *fix.suggested)
                place = Span(min(s.start for s in both), max(s.end for s in both), FIX_TYPE)
                spellings[FIX_TYPE] = FIX_TYPE
                lines.append(_annotation_line(document.text, number, place, FIX_TYPE))
                lines.append(f"#{number}\tAnnotatorNotes T{number}\t{fix.note}\n")
            save(draft / f"{name}.ann", "".join(lines))
        for name, content in _configuration(spellings).items():
            save(draft / name, content)
        index.labels = {brat: label for label, brat in spellings.items() if brat != label}
        save_index(draft, index)
    return []
