"""Lays what was added over the user's own files, which gives the corpus as it stands."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from tagloom.corpus.added import Entry, as_checked, as_version, digest_of_own, entries_in, parted
from tagloom.corpus.alignment import similarity
from tagloom.corpus.merge import Version, merge_details, three_way
from tagloom.text.details import CHECKED_TOPICS, Detail, speaks_of, topics_of
from tagloom.text.document import Document, labels_of
from tagloom.text.label_names import LabelNames
from tagloom.text.parts import text_key

ALIKE = 0.8  # Two texts with one id are the same document from this `similarity` on.


@dataclass(frozen=True)
class Labelled:
    """A labelled document as it stands, in the project's names for labels, with its past."""

    document: Document
    version: Version
    key: str  # that of its entries
    own: Version | None  # as the user's own file has it, if one does
    entries: Sequence[Entry] = ()  # the oldest first

    @property
    def past(self) -> list[Version]:
        """What it has been in the user's file and after each `add`."""
        owns = [self.own, *(entry.own for entry in self.entries)]
        return [*filter(None, owns), *(entry.version for entry in self.entries)]


@dataclass
class Overlay:
    names: LabelNames
    splits: dict[str, list[Labelled]] = field(default_factory=dict)  # of the user's own files
    new: list[Labelled] = field(default_factory=list)
    unlabelled: dict[str, list[Document]] = field(default_factory=dict)
    # Added work that the user's own files have since contradicted, and which is not used.
    overruled: list[Document] = field(default_factory=list)

    @property
    def labelled(self) -> list[Labelled]:
        return [*(each for split in self.splits.values() for each in split), *self.new]

    @property
    def labels(self) -> list[str]:
        return sorted({span.label for each in self.labelled for span in each.version.spans})

    @property
    def details(self) -> list[Detail]:
        return [detail for each in self.labelled for detail in each.version.details]


def lay_over(
    own: Mapping[str, Sequence[Document]], added: Iterable[Document], label_map: Mapping[str, str]
) -> Overlay:
    documents = [each for split in own.values() for each in split if each.spans is not None]
    usual, topics = frozenset(labels_of(documents)), topics_of(documents)
    overlay = Overlay(LabelNames(label_map, usual))
    entries = [each.in_names_of(overlay.names) for each in entries_in(added)]
    corrections = _corrections([each for each in entries if each.corrects], documents, overlay)
    for split, given in own.items():
        overlay.splits[split] = [
            _corrected(each, usual, topics, corrections, overlay)
            for each in given
            if each.spans is not None
        ]
    by_key = defaultdict(list)
    for entry in entries:
        if not entry.corrects:
            by_key[entry.key].append(entry)
    in_own_files = {text_key(each.document.text): each for each in overlay.labelled if by_key}
    for key, (*_, last) in by_key.items():
        if (twin := in_own_files.get(text_key(last.version.text))) is None:
            document = as_checked(last.document, last.version)
            overlay.new.append(Labelled(document, last.version, key, None, by_key[key]))
        elif not last.version.on(twin.version.text).spans <= twin.version.spans:
            overlay.overruled.append(last.document)
    labels, topics = frozenset(overlay.labels), frozenset(each.topic for each in overlay.details)
    overlay.new = [_saying_what_it_lacks(each, labels, topics) for each in overlay.new]
    for split, labelled in overlay.splits.items():
        overlay.splits[split] = [_saying_what_it_lacks(each, labels, topics) for each in labelled]
    taken = {key for each in overlay.new for key in (each.key, text_key(each.version.text).hex())}
    for split, given in own.items():
        overlay.unlabelled[split] = [
            each for each in given if each.spans is None and text_key(each.text).hex() not in taken
        ]
    return overlay


def _saying_what_it_lacks(
    each: Labelled, labels: frozenset[str], topics: frozenset[str]
) -> Labelled:
    """Away from its own file, a document that names no labels would pass as checked for all."""
    document, version = each.document, each.version
    if not version.labels >= labels:
        document = replace(document, checked_for=version.labels)
    if any(speaks_of(document, topic) != (topic in version.topics) for topic in topics):
        document = replace(document, meta={**document.meta, CHECKED_TOPICS: sorted(version.topics)})
    return replace(each, document=document)


def _corrections(
    entries: Sequence[Entry], documents: Sequence[Document], overlay: Overlay
) -> dict[str, list[Entry]]:
    """The entries for each of the user's documents, even if that has been edited since."""
    if not entries:
        return {}
    digests = dict(zip(map(digest_of_own, documents), documents, strict=True))
    by_text, by_id = defaultdict(list), defaultdict(list)
    for digest, document in digests.items():
        by_text[text_key(document.text)].append(digest)
        by_id[str(document.id)].append(digest)

    def targets(entry: Entry) -> list[str]:
        if entry.key in digests or entry.own is None:
            return [entry.key] * (entry.key in digests)
        texts, named = (entry.own.text, entry.version.text), by_id[str(entry.document.id)]
        same = [digest for text in texts for digest in by_text[text_key(text)]]
        # A number may be only the document's place in its file, and so is not trusted alone.
        trusted = named if isinstance(entry.document.id, str) else []
        alike = [each for each in trusted if similarity(texts[0], digests[each].text) >= ALIKE]
        return [*dict.fromkeys([each for each in same if each in named] or same[:1] or alike[:1])]

    corrections, without_target = defaultdict(list), {}
    as_read_today = ([e] if e.own or e.key in digests else parted(e, documents) for e in entries)
    for entry in chain.from_iterable(as_read_today):
        for digest in (found := targets(entry)):
            corrections[digest].append(entry)
        if not found:
            without_target[entry.key] = entry.document
    overlay.overruled += without_target.values()
    return corrections


def _corrected(
    document: Document,
    usual: frozenset[str],
    topics: frozenset[str],
    corrections: Mapping[str, list[Entry]],
    overlay: Overlay,
) -> Labelled:
    own = Version.of(document, document.checked_labels(usual), topics)
    own, key = own.renamed(lambda label: overlay.names.of(label, {})), digest_of_own(document)
    if not (entries := corrections.get(key)):
        mapped = as_version if document.checked_for is None else as_checked
        return Labelled(mapped(document, own), own, key, own)
    last = entries[-1]
    base = last.own or own
    # The user may have edited their file since. Both sets of changes count.
    text = last.version.text if own.text == base.text else own.text
    ours = own.on(text).spans
    merged = three_way(base.on(text).spans, ours, last.version.on(text).spans)
    if merged.contested:
        overlay.overruled.append(last.document)
    version = Version(text, merged.settled_by(ours), own.labels | last.version.labels)
    version = replace(
        version,
        details=merge_details([base], last.version, own, version).settled(prefers_theirs=True),
        topics=own.topics | last.version.topics,
        has_relations=own.has_relations or last.version.has_relations,
    )
    return Labelled(as_checked(document, version), version, key, own, entries)
