"""Takes dev and test, or folds, from train by hash, so that adding documents moves none."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from tagloom.core.errors import TagloomError
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.corpus.folds import FOLD, MIN_DOCUMENTS, NO_FOLD
from tagloom.corpus.settings import SplitSettings
from tagloom.text.document import Document
from tagloom.text.origin import only_trains
from tagloom.text.parts import blocks, text_key

BLOCK_SENTENCES = 10


class TooSmallError(TagloomError):
    """There is too little text to fill every split."""

    def __init__(self, notice: Message) -> None:
        super().__init__(str(notice))
        self.notice = notice


def split_documents(
    documents: Sequence[Document],
    missing: Sequence[str],
    settings: SplitSettings,
    notices: list[Message],
) -> dict[str, list[Document]]:
    """Train and each `missing` split, none of them empty, in the documents' order."""
    picked = [each for each in documents if only_trains(each)]
    documents = [each for each in documents if not only_trains(each)]
    keys = _keys(documents, settings.by)
    named = {"dev": settings.dev_values, "test": settings.test_values}
    place = {value: split for split in missing for value in named[split]}
    if absent := place.keys() - set(keys):
        raise TagloomError(
            tr(
                "No labelled document has {by} = {value!r}, which corpus.split names. The values "
                "include: {values}.",
                by=settings.by,
                value=min(absent),
                values=", ".join(sorted(set(keys))[:20]),
            )
        )
    drawn = [split for split in missing if not named[split]]
    position = {key: _position(key) for key in keys if key not in place}
    with_spans = {key for key, document in zip(keys, documents, strict=True) if document.spans}
    usable = {key: at for key, at in position.items() if key in with_spans}
    if len(usable) <= len(drawn):
        raise _too_small(settings.by)
    for key, at in position.items():
        # Dev and test grow from opposite ends, so a change to one share leaves the other alone.
        in_test, in_dev = at < settings.test, at >= 1 - settings.dev
        split = "test" if in_test else "dev" if in_dev else "train"
        place[key] = split if split in drawn else "train"
    _fill_empty(place, usable, drawn, notices)
    splits: dict[str, list[Document]] = {split: [] for split in ("train", *missing)}
    for key, document in zip(keys, documents, strict=True):
        splits[place[key]].append(document)
    splits["train"] += picked
    return splits


def with_folds(documents: Sequence[Document], settings: SplitSettings) -> list[Document]:
    """Every fold has spans, so a tiny corpus may get fewer than it asked for."""
    tested = [each for each in documents if not only_trains(each)]
    keys = _keys(tested, settings.by)
    labelled = {key for key, document in zip(keys, tested, strict=True) if document.spans}
    if len(labelled) < 2:
        raise _too_small(settings.by)
    fold = {key: int(_position(key) * settings.folds) for key in keys}
    if len({fold[key] for key in labelled}) < settings.folds:
        in_turn = sorted(fold, key=lambda key: (key not in labelled, _position(key)))
        fold = {key: at % min(settings.folds, len(labelled)) for at, key in enumerate(in_turn)}
    in_order = map(fold.__getitem__, keys)
    return [
        replace(each, meta={**each.meta, FOLD: NO_FOLD if only_trains(each) else next(in_order)})
        for each in documents
    ]


def _too_small(by: str | None) -> TooSmallError:
    notice = Message("too_few_values", {"key": by}) if by else Message("too_few_sentences")
    return TooSmallError(notice)


def _keys(documents: Sequence[Document], by: str | None) -> list[str]:
    """Documents with one key stay together."""
    return [text_key(each.text).hex() if by is None else _value(each, by) for each in documents]


def units_of(documents: Sequence[Document], needed: int, language: str) -> Sequence[Document]:
    """The documents or, where they are too few to draw from, parts of them."""
    if len(documents) >= MIN_DOCUMENTS:
        return documents
    for size in (BLOCK_SENTENCES, 1):
        units = [block for document in documents for block in blocks(document, size, language)]
        if len({text_key(unit.text) for unit in units if unit.spans}) >= needed:
            break
    return units


def _value(document: Document, key: str) -> str:
    if document.meta.get(key) is None:
        raise TagloomError(
            tr(
                "{file}:{line}: document {id!r} has no metadata key {key!r}, which corpus.split.by "
                "names. It has: {keys}. Add the key to every labelled document, or remove "
                "corpus.split.by.",
                file=document.file,
                line=document.line,
                id=document.id,
                key=key,
                keys=", ".join(document.meta) or tr("none"),
            )
        )
    return str(document.meta[key])


def _position(key: str) -> float:
    digest = hashlib.sha256(key.encode("utf-8", "surrogatepass")).digest()
    return int.from_bytes(digest[:6]) / (1 << 48)


def _fill_empty(
    place: dict[str, str],
    usable: dict[str, float],
    drawn: Sequence[str],
    notices: list[Message],
) -> None:
    """Give a split that drew no spans the nearest group that another can spare.

    `usable` holds the position of each group that has spans.
    """
    for split in ("train", *drawn):
        held = [place[key] for key in usable]
        if split not in held:
            rich = {other for other in set(held) if held.count(other) > 1}
            spare = [key for key in usable if place[key] in rich]
            aim = {"test": 0.0, "train": 0.5, "dev": 1.0}[split]
            chosen = min(spare, key=lambda key: (place[key] != "train", abs(usable[key] - aim)))
            place[chosen] = split
            notices.append(Message("split_filled", {"split": split}))
