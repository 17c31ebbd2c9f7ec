"""What was handed out to be labelled. `add` needs it to tell what a person then changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from secrets import token_hex
from typing import Any

from pydantic import BaseModel

from tagloom.core.files import atomic_text, remove
from tagloom.core.layout import Layout
from tagloom.core.stored import Fields, StoredFormat
from tagloom.core.translation import marked
from tagloom.corpus.added import next_numbered, numbered_files
from tagloom.corpus.merge import Version
from tagloom.text.details import Detail, details_of
from tagloom.text.document import Document, Span
from tagloom.text.label_names import LabelNames
from tagloom.text.origin import BATCH, NOTE, ORIGIN
from tagloom.text.parts import text_key


def _from_version_1(fields: Fields, path: Path) -> Fields:
    """Version 1 kept only each document's guesses and origin, by the key of its text."""
    documents = [
        {"key": key, "spans": each["guesses"], "meta": {ORIGIN: each["origin"]}}
        for key, each in dict(fields["by_key"]).items()
    ]
    return {"documents": documents}


_BATCH_FILE = StoredFormat(2, marked("Restore it, or delete it."), {1: _from_version_1})


class _StoredDocument(BaseModel):
    key: str  # its `text_key`
    id: str | int | None = None
    text: str | None = None  # which version 1 did not keep
    spans: list[tuple[int, int, str]]
    meta: dict[str, Any]
    details: list[list[Any]] = []


class _StoredBatch(BaseModel):
    version: int = _BATCH_FILE.version
    name: str | None = None
    guessed: bool = True  # `next` hands out guesses, and the exports a person's labels.
    labels: list[str] = []
    label_map: dict[str, str] = {}
    topics: list[str] = []  # of details
    documents: list[_StoredDocument]


@dataclass(frozen=True)
class Offer:
    """One document of a batch."""

    batch: _StoredBatch
    stored: _StoredDocument

    @property
    def text(self) -> str:
        return self.stored.text or ""

    def label_map(self, names: LabelNames) -> Mapping[str, str]:
        """The map in force when the batch was handed out. Version 1 did not keep it."""
        return names.label_map if self.batch.name is None else self.batch.label_map

    def shown(self, text: str, names: LabelNames) -> Version:
        """What the person saw. `text` is that of the document that came back."""
        whole = self.stored.text or text
        spans = [Span(*each) for each in self.stored.spans if each[1] <= len(whole)]
        version = Version.of(Document(0, whole, tuple(spans)), self.batch.labels)
        details = frozenset(map(Detail.from_record, self.stored.details))
        version = replace(version, details=details, topics=frozenset(self.batch.topics))
        return version.renamed(lambda label: names.of(label, self.label_map(names)))


class Offers:
    def __init__(self, project: Layout) -> None:
        files = numbered_files(project.offered, ".json")
        self._batches = [_BATCH_FILE.load(path, _StoredBatch.model_validate) for path in files]
        self._by_text: dict[str, list[Offer]] = {}
        self._by_batch: dict[str | None, list[Offer]] = {}
        for batch in self._batches:
            for stored in batch.documents:
                self._by_text.setdefault(stored.key, []).append(offer := Offer(batch, stored))
                self._by_batch.setdefault(batch.name, []).append(offer)

    @property
    def labels(self) -> set[str]:
        return {label for batch in self._batches for label in batch.labels}

    def guessed_keys(self, only_for: Sequence[str] = ()) -> set[bytes]:
        """The `text_key` of each document that `next` has handed out, for those labels at least."""
        batches = (b for b in self._batches if b.guessed and set(b.labels).issuperset(only_for))
        return {bytes.fromhex(each.key) for batch in batches for each in batch.documents}

    def with_text_of(self, document: Document) -> Offer | None:
        """Looks in the batch that the document names or, if a tool lost it, in those of `next`."""
        offers = self._by_text.get(text_key(document.text).hex(), [])
        if name := document.meta.get(BATCH):
            offers = [each for each in offers if each.batch.name == name]
        else:
            offers = [each for each in offers if each.batch.guessed]
        named = [each for each in offers if str(each.stored.id) == str(document.id)]
        return next(reversed(named or offers), None)

    def in_batch(self, name: str) -> list[Offer]:
        return self._by_batch.get(name, [])


@contextmanager
def offered(
    project: Layout,
    documents: Sequence[Document],
    labels: Sequence[str],
    label_map: Mapping[str, str],
    topics: Iterable[str],
) -> Iterator[str]:
    """Keep a batch with the project, unless the block fails to hand it out. Yields its name."""
    path = next_numbered(project.offered, ".json")
    batch = _StoredBatch(
        name=f"batch-{path.stem}-{token_hex(4)}",  # which no other project's batch has
        guessed=all(each.is_guessed for each in documents),
        labels=list(labels),
        label_map=dict(label_map),
        topics=sorted(topics),
        documents=[
            _StoredDocument(
                key=text_key(each.text).hex(),
                id=each.id,
                text=each.text,
                spans=[(s.start, s.end, s.label) for s in each.spans_or_guesses or ()],
                meta={key: value for key, value in each.meta.items() if key != NOTE},
                details=[detail.record() for detail in details_of(each)],
            )
            for each in documents
        ],
    )
    with atomic_text(path) as stream:
        stream.write(batch.model_dump_json())
    try:
        yield str(batch.name)
    except BaseException:
        remove(path)
        raise
