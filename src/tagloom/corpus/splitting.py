"""Draws dev and test, or folds, by a hash of the text, so that adding documents moves none."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from tagloom.core.errors import TagloomError
from tagloom.core.messages import Message
from tagloom.core.translation import tr
from tagloom.corpus.resampling import Documents, Fit, Resampling
from tagloom.corpus.settings import SplitSettings
from tagloom.corpus.similarity import Words, first_copies
from tagloom.text.document import Document, Sentence, sentences_of
from tagloom.text.origin import only_trains
from tagloom.text.parts import cut_at, linked_sentences, text_key
from tagloom.text.segment import segment

MIN_DOCUMENTS = 20  # fewer are too few to draw from, and are cut into blocks of sentences
BLOCK_SENTENCES = 10
FOLDS_UP_TO_WORDS = (2_000, 5), (80_000, 3)

WithSentences = tuple[Document, Sequence[Sentence]]


class TooSmallError(TagloomError):
    """There is too little text to fill every split."""

    def __init__(self, notice: Message) -> None:
        super().__init__(str(notice))
        self.notice = notice


@dataclass(frozen=True, slots=True)
class Unit:
    """A document or a part of one. Units with one key are always on the same side."""

    document: Document
    key: str
    # Copies and near-copies share this. It is the key too, unless `split.by` gives that.
    copy_key: str
    may_test: bool = True


def units_of(
    own: Documents, added: Documents, needed: int, language: str, by: str | None = None
) -> list[Unit]:
    """`needed` is how many keys must have spans. What was added changes none of the user's own."""
    if by is not None or len(own) >= MIN_DOCUMENTS:
        whole = [*own, *added]
        copies = first_copies([_words(each, language) for each in whole], len(own))
        units = _with_copies_together([], whole, copies, 1)
        return [replace(u, key=_value(u.document, by)) if by and u.may_test else u for u in units]
    long = [(each, linked_sentences(each, language)) for each in own]
    known = _sentence_words(long)
    repeats, new = _repeats_and_new(added, known, language)
    texts = [*known, *_sentence_words(repeats), *(_words(each, language) for each in new)]
    copies = first_copies(texts, len(known))
    for size in (BLOCK_SENTENCES, 1):
        units = _with_copies_together([*long, *repeats], new, copies, size)
        if len({u.key for u in units[: len(units) - len(new)] if u.document.spans}) >= needed:
            break
    return units


def _words(document: Document, language: str) -> Words:
    return [word for each in segment(document, language).sentences or () for word in each.words]


def _sentence_words(documents: Iterable[WithSentences]) -> list[Words]:
    return [each.words for _, sentences in documents for each in sentences]


def _repeats_and_new(
    added: Documents, known: Sequence[Words], language: str
) -> tuple[list[WithSentences], list[Document]]:
    """A document that mostly repeats the `known` sentences must be cut too, to join them."""
    if not (known and added):
        return [], [*added]
    segmented = [(each, linked_sentences(each, language)) for each in added]
    firsts = first_copies([*known, *_sentence_words(segmented)], len(known))
    is_known = (first < len(known) for first in firsts[len(known) :])
    repeats, new = list[WithSentences](), list[Document]()
    for document, sentences in segmented:
        known_words = sum(len(each) for each in sentences if next(is_known))
        if 2 * known_words > sum(map(len, sentences)):
            repeats.append((document, sentences))
        else:
            new.append(document)
    return repeats, new


def _with_copies_together(
    long: Sequence[WithSentences], whole: Documents, copies: Sequence[int], size: int
) -> list[Unit]:
    """The `long` documents in blocks of `size` sentences, and then the `whole` ones.

    A sentence of a long document, or a whole one, takes the key of its first copy. A block is cut
    again wherever that changes the key, as it does in a file that lists short records.
    `copies` is what `first_copies` gives for those sentences and documents.
    """
    keys = [key for each in long for key in _block_keys(*each, size)]
    keys += [_hash(each.text) for each in whole]
    shared = map(keys.__getitem__, copies)
    units = []
    for document, own in long:
        keyed = list(islice(shared, len(own))) or [_hash(document.text)]
        runs = groupby(range(len(keyed)), key=lambda at: (at // size, keyed[at]))
        firsts = [next(run) for _, run in runs]
        parts = cut_at(document, [own[at].start for at in firsts[1:]])
        units += [_unit(part, keyed[at]) for part, at in zip(parts, firsts, strict=True)]
    return [*units, *map(_unit, whole, shared)]


def _block_keys(document: Document, sentences: Sequence[Sentence], size: int) -> Iterator[str]:
    """For each sentence, the hash of its block."""
    for first in range(0, len(sentences), size):
        block = sentences[first : first + size]
        yield from [_hash(document.text[block[0].start : block[-1].end])] * len(block)


def _unit(document: Document, key: str) -> Unit:
    return Unit(document, key, key, may_test=not only_trains(document))


def _hash(text: str) -> str:
    return text_key(text).hex()


def split_units(
    units: Sequence[Unit], missing: Sequence[str], settings: SplitSettings, notices: list[Message]
) -> dict[str, list[Unit]]:
    """Train and each `missing` split, none of them empty, in the units' order."""
    tested = [each for each in units if each.may_test]
    keys = [each.key for each in tested]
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
    with_spans = {each.key for each in tested if each.document.spans}
    usable = {key: at for key, at in position.items() if key in with_spans}
    if len(usable) <= len(drawn):
        raise _too_small(settings.by)
    for key, at in position.items():
        # Dev and test grow from opposite ends, so a change to one share leaves the other alone.
        in_test, in_dev = at < settings.test, at >= 1 - settings.dev
        split = "test" if in_test else "dev" if in_dev else "train"
        place[key] = split if split in drawn else "train"
    _fill_empty(place, usable, drawn, notices)
    splits: dict[str, list[Unit]] = {split: [] for split in ("train", *missing)}
    for unit in tested:
        splits[place[unit.key]].append(unit)
    splits["train"] += [each for each in units if not each.may_test]
    return splits


def learned_apart_from(units: Iterable[Unit], unseen: Iterable[Unit]) -> list[Document]:
    keys = {each.copy_key for each in unseen}
    learned = [each.document for each in units if each.copy_key not in keys]
    if not any(each.spans for each in learned):
        raise _too_small(None)
    return learned


def folds_for(documents: Iterable[Document]) -> int:
    """Each fold costs a fit, and a larger corpus is judged well by fewer."""
    words = sum(map(len, sentences_of(documents)))
    return next((folds for most, folds in FOLDS_UP_TO_WORDS if words <= most), 2)


def fold_rounds(
    units: Sequence[Unit],
    count: int,
    as_new: Mapping[str | int, Document],
    by: str | None = None,
    test: Sequence[Unit] = (),
) -> list[Fit]:
    """Every fold has spans, so a tiny corpus may get fewer than it asked for.

    `as_new` holds the form in which each document is predicted, by its id.
    """
    tested = [each for each in units if each.may_test]
    labelled = {each.key for each in tested if each.document.spans}
    if len(labelled) < 2:
        raise _too_small(by)
    fold = {each.key: int(_position(each.key) * count) for each in tested}
    if len({fold[key] for key in labelled}) < count:
        count = min(count, len(labelled))
        in_turn = sorted(fold, key=lambda key: (key not in labelled, _position(key)))
        fold = {key: at % count for at, key in enumerate(in_turn)}
    rounds = []
    for number in range(count):
        unseen = [each for each in tested if fold[each.key] == number]
        predicts = [as_new[each.document.id] for each in unseen]
        learns = learned_apart_from(units, [*unseen, *test])
        rounds.append(Fit(f"fold-{number + 1}", learns, predicts))
    return rounds


def in_folds(train: Documents, count: int, *, test_picked: bool) -> Resampling | None:
    """Folds of prepared training text, for a look at the text itself. None if it is too little.

    The documents may be cut into parts, but their sentences stay as they are, and in order.
    """
    units = units_of(train, [], MIN_DOCUMENTS, language="auto")
    units = [replace(each, may_test=each.may_test or test_picked) for each in units]
    parts = {each.document.id: each.document for each in units}
    try:
        rounds = fold_rounds(units, count, parts)
    except TooSmallError:
        return None
    held_out = [each.document for each in units if each.may_test]
    return Resampling([*parts.values()], held_out, [], rounds, rounds[-1], "cv")


def _too_small(by: str | None) -> TooSmallError:
    notice = Message("too_few_values", {"key": by}) if by else Message("too_few_sentences")
    return TooSmallError(notice)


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
