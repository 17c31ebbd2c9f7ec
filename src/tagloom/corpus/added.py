"""What `tagloom add` took in: a folder with a file for each time, laid over the corpus's own."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.registry import read_corpus
from tagloom.corpus.model import Document
from tagloom.corpus.parts import text_key
from tagloom.translation import tr

ADDED = "added"  # its key in `corpus.files`
# Metadata of a correction: the `version_of` the document in the user's file that it corrects.
CORRECTS = "tagloom_corrects"


def no_labels_yet() -> str:
    return tr(
        "The project has no labels yet. `tagloom next batch.json` picks texts to label, and "
        "`tagloom add` takes the finished work in."
    )


def version_of(document: Document) -> str:
    spans = [(span.start, span.end, span.label) for span in document.spans or ()]
    return hashlib.sha256(ascii([document.text, spans]).encode()).hexdigest()[:16]


def batches_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*.jsonl"), key=lambda path: (len(path.name), path.name))


def read_added(folder: Path, label_level: int | None = None) -> list[Document]:
    """The latest version of each."""
    latest = {}
    for path in batches_in(folder):
        for document in read_corpus(
            path, ReadOptions("tagloom", label_level=label_level)
        ).documents:
            latest[document.meta.get(CORRECTS) or text_key(document.text)] = document
    return list(latest.values())


def lay_over(
    own: Mapping[str, Sequence[Document]], added: Sequence[Document]
) -> tuple[dict[str, list[Document]], list[Document], int]:
    """Each split with its corrections, the new documents, and how many additions are void.

    One is void where the user has since changed that document in their own file, which wins.
    """
    corrections = {each.meta[CORRECTS]: each for each in added if CORRECTS in each.meta}
    labelled = [each for split in own.values() for each in split if each.spans is not None]
    known = {text_key(each.text) for each in labelled} if added else set()
    new = [d for d in added if CORRECTS not in d.meta and text_key(d.text) not in known]
    now_labelled, used = {text_key(each.text) for each in new}, set()

    def corrected(document: Document) -> Document:
        if document.spans is None or not (
            fixed := corrections.get(version := version_of(document))
        ):
            return document
        used.add(version)
        sentences = document.sentences if fixed.text == document.text else None
        return replace(document, text=fixed.text, spans=fixed.spans, sentences=sentences)

    if not added:
        return {split: list(documents) for split, documents in own.items()}, [], 0
    splits = {
        split: [corrected(d) for d in documents if text_key(d.text) not in now_labelled]
        for split, documents in own.items()
    }
    return splits, new, len(added) - len(new) - len(used)
