"""Cross-validation folds that keep a document's sentences together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.text.document import Document

MIN_DOCUMENTS = 20
# Metadata, where every document both trains and tests. A tagger must predict such a document
# with a model that trained on the other folds alone. With `split.refit`, dev is the one fold.
FOLD = "tagloom_fold"
NO_FOLD = -1  # of a document that only trains
APART = 0  # each system keeps the tagger that never saw this fold, to teach the fast model


def fold_count(documents: Sequence[Document]) -> int:
    """0 where the documents are simply held out."""
    return 1 + max((int(document.meta.get(FOLD, -1)) for document in documents), default=-1)


def without_fold(document: Document) -> Document:
    if FOLD not in document.meta:
        return document
    return replace(document, meta={key: v for key, v in document.meta.items() if key != FOLD})


def as_fold(documents: Iterable[Document], fold: int) -> list[Document]:
    return [replace(each, meta={**each.meta, FOLD: fold}) for each in documents]


def in_fold(documents: Sequence[Document], fold: int | None) -> list[Document]:
    """That fold's, as documents that are simply held out. All, where they have no folds."""
    if fold is None:
        return list(documents)
    return [without_fold(each) for each in documents if each.meta.get(FOLD, fold) == fold]


def outside_fold(documents: Sequence[Document], fold: int | None) -> list[Document]:
    return [each for each in documents if fold is None or each.meta.get(FOLD) != fold]


def own_folds(documents: Sequence[Document]) -> NDArray[np.int64]:
    """The fold that the corpus gave each of `sentences_of(documents)`."""
    return np.array([d.meta[FOLD] for d in documents for _ in d.sentences or ()], np.int64)


def sentence_folds(documents: Sequence[Document], count: int) -> NDArray[np.int64]:
    """The fold of each of `sentences_of(documents)`.

    With under 20 documents, whole ones would make uneven folds, so runs of sentences serve.
    """
    from sklearn.model_selection import GroupKFold

    sizes = [len(document.sentences) for document in documents if document.sentences]
    total = sum(sizes)
    if total < count:
        raise TagloomError(
            tr(
                "{total} training sentences cannot make {count} folds. Lower `folds`.",
                total=total,
                count=count,
            )
        )
    if len(sizes) < max(MIN_DOCUMENTS, count):
        return np.arange(total, dtype=np.int64) * count // total
    groups = np.repeat(np.arange(len(sizes)), sizes)
    folds = np.empty(total, np.int64)
    for fold, (_, held_out) in enumerate(GroupKFold(count).split(groups, groups=groups)):
        folds[held_out] = fold
    return folds
