"""Reads the file that a person gave back, and finds which document each of its texts is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from itertools import chain
from os.path import relpath
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.corpus.added import Return
from tagloom.corpus.alignment import similarity
from tagloom.corpus.merge import Version
from tagloom.corpus.overlay import ALIKE, Labelled
from tagloom.formats.containers.files import bad_input, name_of, shown
from tagloom.formats.registry import Corpus
from tagloom.labelling.offers import Offer, Offers
from tagloom.labelling.state import CorpusState
from tagloom.text.details import Detail, detailed, details_of, topics_of
from tagloom.text.document import Document, labels_of
from tagloom.text.origin import BATCH
from tagloom.text.parts import text_key

# A row of a batch keeps its id, so less likeness is needed to know it again.
_ALIKE_IN_A_BATCH = 0.5
_ALIKE_WITHOUT_AN_ID = 0.9


@dataclass(frozen=True)
class Returned:
    document: Document  # as the file has it
    came_back: Return  # in the project's names for labels
    offer: Offer | None
    shown: Version | None  # what the offer held
    known_as: Sequence[Labelled]  # nothing for a new document, and several for copies of a text
    by_id: bool = False  # known by its id alone, as its text differs
    is_a_row: bool = False  # of a sheet, whose cells say whether details were checked

    @property
    def version(self) -> Version:
        return self.came_back.version

    @property
    def reviewed_labels(self) -> Version | None:
        """What `review export` handed out, which were a person's labels and no guesses."""
        return self.shown if self.offer and not self.offer.batch.guessed else None

    @property
    def guesses(self) -> Version | None:
        return self.shown if self.offer and self.offer.batch.guessed else None


class _LabelledIndex:
    """The project's documents, by every text that they have had and by id."""

    def __init__(self, labelled: Sequence[Labelled]) -> None:
        self._by_text, self._by_past_text = defaultdict(list), defaultdict(list)
        self.by_id: dict[str, list[Labelled]] = defaultdict(list)
        for each in labelled:
            self._by_text[text_key(each.version.text).hex()].append(each)
            self.by_id[str(each.document.id)].append(each)
            if each.entries:
                for key in {each.key, *(text_key(version.text).hex() for version in each.past)}:
                    self._by_past_text[key].append(each)

    def with_text(self, text: str) -> list[Labelled]:
        key = text_key(text).hex()
        return self._by_text.get(key) or self._by_past_text.get(key, [])


def _plain_id(name: object) -> str:
    """A spreadsheet turns 0043 into 43."""
    return str(name).lstrip("0")


class _Matcher:
    """A document is known by its text, as files and tools number theirs alike."""

    def __init__(self, state: CorpusState, offers: Offers, documents: Sequence[Document]) -> None:
        self._index, self._offers = _LabelledIndex(state.overlay.labelled), offers
        self._ids = {text_key(each.text): set[str]() for each in documents}
        for each in documents:
            self._ids[text_key(each.text)].add(str(each.id))
        self._missing: dict[str, dict[str, Offer]] = {}
        found = ((each, offers.with_text_of(each)) for each in documents)
        self._has_offered_ids = any(
            offer and _plain_id(offer.stored.id) == _plain_id(each.id) for each, offer in found
        )
        self._ids_are_the_projects = self._trusts_ids(documents)

    def _trusts_ids(self, documents: Sequence[Document]) -> bool:
        """Numbers may be mere places in the file, so most must lead to a text like their own."""
        shared = [(at, d) for at, d in enumerate(documents, 1) if str(d.id) in self._index.by_id]
        is_same = [
            any(str(each.document.id) == str(d.id) for each in self._index.with_text(d.text))
            for _, d in shared
        ]
        if not any(is_same) and all(each.id == place for place, each in shared):
            return False
        alike = [same or bool(self._alike(d)) for same, (_, d) in zip(is_same, shared, strict=True)]
        return 2 * sum(alike) > len(shared)

    def _alike(self, document: Document) -> list[Labelled]:
        return [
            each
            for each in self._index.by_id.get(str(document.id), ())
            if similarity(each.version.text, document.text) >= ALIKE
            and not self._is_in_file(each.version.text)
        ]

    def _is_in_file(self, text: str) -> bool:
        return text_key(text) in self._ids

    def offer_of(self, document: Document) -> Offer | None:
        if offer := self._offers.with_text_of(document):
            return offer
        # A row that was copied to type a new text has the id of a row that is still there.
        missing = self._missing_from(str(document.meta.get(BATCH)))
        if not self._has_offered_ids:
            by_text = {each.text: each for each in missing.values()}
            if alike := get_close_matches(document.text, by_text, 1, _ALIKE_WITHOUT_AN_ID):
                return by_text[alike[0]]
        offer = missing.get(_plain_id(document.id))
        if offer and similarity(offer.text, document.text) < _ALIKE_IN_A_BATCH:
            cause = tr(
                "document {id} was handed out as {old}, and has quite another text now. Restore "
                "the text or, if it is meant as a new document, give it another id.",
                id=shown(document.id),
                old=shown(offer.text),
            )
            raise bad_input(document.file, document.line, cause)
        return offer

    def _missing_from(self, batch: str) -> dict[str, Offer]:
        """By id, the batch's documents whose texts the file does not have."""
        if batch not in self._missing:
            absent = (e for e in self._offers.in_batch(batch) if not self._is_in_file(e.text))
            self._missing[batch] = {_plain_id(each.stored.id): each for each in absent}
        return self._missing[batch]

    def with_own_id(self, document: Document, offer: Offer) -> Document:
        """Sorting a sheet's text column alone leaves each text beside another's id and metadata."""
        name = offer.stored.id
        is_alone = len(self._ids[text_key(document.text)]) == 1
        if name is None or str(name) == str(document.id) or not is_alone:
            return document
        return replace(document, id=name, meta={**document.meta, **offer.stored.meta})

    def known_as(self, document: Document, offer: Offer | None) -> tuple[list[Labelled], bool]:
        """The project's documents that this one is, and whether only its id says so."""
        text = (offer and offer.stored.text) or document.text
        if found := self._index.with_text(text) or self._index.with_text(document.text):
            # Copies of a text are told apart by their ids, where the file has those.
            named = [each for each in found if str(each.document.id) == str(document.id)]
            ids = self._ids[text_key(document.text)]
            return named or [e for e in found if str(e.document.id) not in ids] or found, False
        if offer is None and BATCH not in document.meta and self._ids_are_the_projects:
            return (found := self._alike(document)[:1]), bool(found)
        return [], False


def _in_usual_spelling(
    known: Iterable[Detail], given: Iterable[Detail]
) -> Callable[[Document], Document]:
    """People type `Causes` for `causes`. The project's spelling wins, or else the commonest."""
    listed, own = list(given), {(each.kind, each.label): each for each in known}
    uses = Counter(each.label for each in listed)
    ranked = [*sorted(listed, key=lambda each: uses[each.label]), *own.values()]
    usual = {(each.kind, text_key(each.label)): each for each in ranked}
    names = {(each.kind, text_key(each.name)): each.name for each in ranked}

    def meant(typed: Detail) -> Detail:
        each = own.get((typed.kind, typed.label)) or usual[typed.kind, text_key(typed.label)]
        if typed.tail:
            return Detail.relation(typed.head, typed.tail, each.label)
        return Detail.attribute(typed.head, names[each.kind, text_key(each.name)], each.value)

    def respelled(document: Document) -> Document:
        typed = details_of(document)
        details = list(map(meant, typed))
        if details == typed or document.spans is None:
            return document
        spans, relations = detailed(document.spans, {*details}, document.relations is not None)
        return replace(document, spans=tuple(spans), relations=relations)

    return respelled


def returned_in(
    read: Corpus, state: CorpusState, offers: Offers, reviewed: bool, only: Sequence[str]
) -> Iterator[Returned]:
    """Every document of the file, checked or not. `only` names the labels that were looked for."""
    documents = [each for each in read.documents if each.text.strip()]
    matcher, names = _Matcher(state, offers, documents), state.overlay.names
    respelled = _in_usual_spelling(state.overlay.details, chain(*map(details_of, documents)))
    documents = list(map(respelled, documents))
    in_file = frozenset(labels_of(documents))
    file_topics = topics_of(each for each in documents if not each.is_guessed)
    # A file in the corpus's first names for labels is mapped, and one in the project's is not.
    mapped_to = set(names.label_map.values()) - set(names.label_map)
    usual_map = names.label_map if reviewed or in_file & mapped_to else {}

    def namer(earlier_map: Mapping[str, str]) -> Callable[[str], str]:
        return lambda label: names.of(label, earlier_map)

    for document in documents:
        offer, batch = matcher.offer_of(document), document.meta.get(BATCH)
        usual = in_file | frozenset(offer.batch.labels if offer and batch else ())
        if read.remarks.label_columns is not None:
            usual = frozenset(read.remarks.label_columns)
        topics = file_topics.union(offer.batch.topics if offer and batch else ())
        if read.remarks.label_columns is not None:
            kinds = read.remarks.checked_kinds[str(document.id)]
            topics = frozenset(each for each in topics if each.startswith(kinds))
        version = Version.of(document, only or document.checked_labels(usual), topics)
        earlier_map = offer.label_map(names) if offer else names.label_map if batch else usual_map
        document = matcher.with_own_id(document, offer) if offer and batch else document
        copy, saved = _copy_of(document, read, state.project.root)
        came_back = Return(version.renamed(namer(earlier_map)), batch and str(batch), copy, saved)
        held = offer.shown(document.text, names) if offer else None
        known_as, by_id = matcher.known_as(document, offer)
        is_a_row = read.remarks.label_columns is not None
        yield Returned(document, came_back, offer, held, known_as, by_id, is_a_row)


def _copy_of(document: Document, read: Corpus, root: Path) -> tuple[str, float]:
    """Where and when a person worked on it. In Label Studio that is the task, not the export."""
    with suppress(KeyError, ValueError):
        created, saved = read.remarks.tasks[str(document.id)]
        return f"Label Studio task of {created}", datetime.fromisoformat(saved).timestamp()
    path, saved_at = Path(document.file).absolute(), 0.0
    with suppress(OSError):
        saved_at = path.stat().st_mtime
    with suppress(ValueError):  # It is on another of Windows's drives.
        path = Path(relpath(path, root))
    row = f"#{document.id}" if BATCH in document.meta else ""
    return name_of(path.as_posix()) + row, saved_at
