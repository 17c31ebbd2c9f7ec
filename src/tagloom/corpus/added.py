"""What `tagloom add` took in: a folder with a file for each time, and an entry for each document.

An entry is a line of Tagloom's own format that holds the document as it stood after that `add`.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

from tagloom.core.stored import StoredFormat
from tagloom.core.translation import tr
from tagloom.corpus.merge import Version
from tagloom.formats.containers.files import bad_input
from tagloom.formats.containers.records import Record, Records, json_records
from tagloom.formats.mapping.label_levels import cut_to_level
from tagloom.formats.options import ReadOptions
from tagloom.formats.reading import Reading
from tagloom.formats.tools import native
from tagloom.text.details import CHECKED_TOPICS, detailed
from tagloom.text.document import Document, Guesses
from tagloom.text.label_names import LabelNames
from tagloom.text.parts import excerpt, text_key
from tagloom.text.store import checked_for_from_meta

ADDED = "added"  # its key in `corpus.files`
_HISTORY_FORMAT = StoredFormat(2)
HISTORY = "tagloom_added"  # the metadata that holds all but the document. Version 1 has none.
CORRECTS = "tagloom_corrects"  # the metadata that holds the `digest_of_own` of what is corrected


def no_labels_yet() -> str:
    return tr(
        "The project has no labels yet. `tagloom next batch-1.xlsx` picks texts to label, and "
        "`tagloom add` takes the finished work in."
    )


def digest_of_own(document: Document) -> str:
    """Names a document of the user's own files, as it stands there."""
    spans = [(span.start, span.end, span.label) for span in document.spans or ()]
    return hashlib.sha256(ascii([document.text, spans]).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Return:
    """A document as it came back from a person."""

    version: Version
    batch: str | None  # in which it was handed out
    copy: str  # the file, or the labelling tool's task, that the person worked in
    saved: float  # when they last did, in seconds since 1970


@dataclass(frozen=True)
class Entry:
    document: Document  # for its id, metadata and place
    version: Version
    key: str  # shared by all entries for one document
    corrects: bool  # a document of the user's own files
    own: Version | None = None  # that document, as the file had it then
    came_back: Return | None = None
    label_map: Mapping[str, str] = field(default_factory=dict)  # that was in force then

    @classmethod
    def of(cls, stored: Document, usual: frozenset[str]) -> Self:
        """`usual` holds the labels of the entry's file."""
        meta = dict(stored.meta)
        history, corrects = meta.pop(HISTORY, None), meta.pop(CORRECTS, None)
        version = Version.of(stored, stored.checked_labels(usual))
        document, key = replace(stored, meta=meta), corrects or text_key(stored.text).hex()
        if history is None:
            return cls(document, version, key, bool(corrects))
        try:
            history = _HISTORY_FORMAT.upgraded(history, Path(stored.file), stored.line)
            own, back = history["own"] and Version.from_record(history["own"]), history["came_back"]
            came_back = Return(
                Version.from_record(back), back["batch"], back["copy"], back["saved"]
            )
            names = dict(history["label_map"])
            version = replace(version, topics=version.topics.union(history.get("topics", ())))
            return cls(document, version, history["key"], bool(corrects), own, came_back, names)
        except (KeyError, TypeError, ValueError):
            cause = tr("`{key}` is damaged. Restore the file, or delete the line.", key=HISTORY)
            raise bad_input(stored.file, stored.line, cause) from None

    def stored(self) -> Document:
        assert self.came_back is not None
        back = self.came_back
        history: dict[str, Any] = {
            "key": self.key,
            "label_map": dict(self.label_map),
            "own": self.own and self.own.record(),
            "came_back": back.version.record()
            | {"batch": back.batch, "copy": back.copy, "saved": back.saved},
        }
        history |= {"topics": sorted(self.version.topics)} if self.version.topics else {}
        meta = {key: value for key, value in self.document.meta.items() if key != CHECKED_TOPICS}
        meta |= {HISTORY: _HISTORY_FORMAT.stamped(history)}
        meta |= {CORRECTS: self.key} if self.corrects else {}
        return replace(as_checked(self.document, self.version), meta=meta)

    def in_names_of(self, names: LabelNames) -> "Entry":
        def name_of(label: str) -> str:
            return names.of(label, self.label_map)

        def renamed(back: Return) -> Return:
            return replace(back, version=back.version.renamed(name_of))

        return replace(
            self,
            version=self.version.renamed(name_of),
            own=self.own and self.own.renamed(name_of),
            came_back=self.came_back and renamed(self.came_back),
            label_map=names.label_map,
        )


def as_version(document: Document, version: Version) -> Document:
    """The document with that text and those spans. Its tokens stay unless the text changes."""
    sentences = document.sentences if version.text == document.text else None
    spans, relations = Guesses(tuple(version.spans))
    if version.details or version.has_relations:
        spans, relations = detailed(spans, version.details, version.has_relations)
    return replace(
        document,
        text=version.text,
        spans=tuple(spans),
        sentences=sentences,
        guesses=None,
        relations=relations,
    )


def as_checked(document: Document, version: Version) -> Document:
    """`as_version`, which also says that it was checked for that version's labels alone."""
    return replace(as_version(document, version), checked_for=version.labels)


def entries_in(stored: Iterable[Document]) -> list[Entry]:
    stored, labels = list(stored), dict[str, set[str]]()
    for each in stored:
        labels.setdefault(each.file, set()).update(span.label for span in each.spans or ())
    return [Entry.of(each, frozenset(labels[each.file])) for each in stored]


def parted(entry: Entry, own: Sequence[Document]) -> list[Entry]:
    """A version 1 correction of a CoNLL document that `# newdoc` lines part into several.

    The release that wrote it did not know those lines, and read the parts as one document.
    """
    text = entry.version.text
    for first in (
        at for at, each in enumerate(own) if each.sentences and text.startswith(each.text)
    ):
        parts, start = list[tuple[Document, int]](), 0
        for each in own[first:]:
            if not text.startswith(each.text, start):
                break
            parts.append((each, start))
            start += len(each.text) + 1
        spans = [span.shifted(at) for each, at in parts for span in each.spans or ()]
        if digest_of_own(Document(0, text, tuple(spans))) == entry.key:
            whole = as_version(replace(entry.document, sentences=None), entry.version)
            fixed = (excerpt(whole, at, at + len(each.text)) for each, at in parts)
            return [
                replace(entry, version=Version.of(part, entry.version.labels), key=digest_of_own(d))
                for part, (d, _) in zip(fixed, parts, strict=True)
            ]
    return [entry]


def numbered_files(folder: Path, suffix: str) -> list[Path]:
    return sorted(folder.glob(f"[0-9]*{suffix}"), key=lambda path: (_number_of(path), path.name))


def next_numbered(folder: Path, suffix: str) -> Path:
    number = 1 + max(map(_number_of, numbered_files(folder, suffix)), default=0)
    return folder / f"{number:03}{suffix}"


def _number_of(path: Path) -> int:
    return int("".join(takewhile(str.isdecimal, path.name)))


def read_added(folder: Path, label_level: int | None = None) -> list[Document]:
    """Every entry as it is stored, the oldest first."""
    files = numbered_files(folder, ".jsonl")
    # Version 1 kept the scores of guesses that a person accepted, and they are labels all the same.
    reading = Reading(ReadOptions("tagloom", label_level=label_level, reviewed=True))
    records = Records(lambda: map(_not_guessed, json_records(files, "utf-8")))
    documents = map(checked_for_from_meta, native.read(records, reading))
    return list(cut_to_level(documents, reading))


def _not_guessed(record: Record) -> Record:
    if record.is_guessed:
        raise record.error(
            tr("this is a model's guess, among the files of `tagloom add`. Move the file away.")
        )
    return record
