"""What one `add` would do to the corpus, worked out before anything is written."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from tagloom.core.translation import tr
from tagloom.corpus.added import ADDED, CORRECTS, HISTORY, Entry
from tagloom.corpus.merge import Details, MergedDetails, Version
from tagloom.corpus.overlay import Labelled
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.tools.doccano import kept_on_import
from tagloom.labelling.changes import MergedChange, change_of, no_change
from tagloom.labelling.details import detail_change, with_details
from tagloom.labelling.returns import Returned
from tagloom.labelling.state import CorpusState
from tagloom.text.document import Document
from tagloom.text.origin import BATCH, NOTE, ORIGIN
from tagloom.text.parts import text_key

Side = Literal["file", "project"]


@dataclass(frozen=True)
class Correction:
    returned: Returned
    known: Labelled
    change: MergedChange
    details: MergedDetails
    result: Version

    @property
    def changes_labels(self) -> bool:
        now = self.known.version
        result = self.result
        return (result.text, result.spans, result.details) != (now.text, now.spans, now.details)

    @cached_property
    def details_before(self) -> Details:
        """The project's, on the spans of the result."""
        return self.known.version.details_on(self.result)

    @property
    def is_contested(self) -> bool:
        return self.change.is_contested or self.details.is_contested


@dataclass
class Addition:
    state: CorpusState
    checked: list[Returned] = field(default_factory=list)
    unchecked: list[Returned] = field(default_factory=list)
    new: list[Returned] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    conflicts: list[Correction] = field(default_factory=list)  # that nobody has settled
    outdated: list[Returned] = field(default_factory=list)  # untouched, and corrected since
    details_refused: list[Returned] = field(default_factory=list)  # the project lacks their spans
    restored: int = 0  # spans that the labelling tool dropped

    @property
    def changed(self) -> list[Correction]:
        return [each for each in self.corrections if each.changes_labels]

    def entries(self) -> list[Entry]:
        label_map = self.state.settings.label_map
        entries = [
            Entry(
                replace(c.known.document, meta={} if c.known.own else c.known.document.meta),
                c.result,
                c.known.key,
                corrects=c.known.own is not None,
                own=c.known.own,
                came_back=c.returned.came_back,
                label_map=label_map,
            )
            for c in self.corrections
        ]
        ids = {str(each.id) for each in self.state.labelled}
        for each in self.new:
            # A file with no spans at all says that there is nothing to find.
            labels = each.version.labels or frozenset(self.state.overlay.labels)
            version, document = replace(each.version, labels=labels), _as_new(each, ids)
            entries.append(
                Entry(document, version, _key(each), False, None, each.came_back, label_map)
            )
        return entries


def plan_addition(
    state: CorpusState,
    returned: Sequence[Returned],
    format: str,
    prefer: Side | None = None,
    take: Collection[str] = (),
) -> Addition:
    """`take` holds the ids of documents whose version in the file is taken as it is."""
    addition = Addition(state)
    addition.unchecked = [each for each in returned if each.document.spans is None]
    addition.checked = [each for each in returned if each.document.spans is not None]
    if format == "doccano":
        _restore_overlaps(addition)
    new, corrections = dict[str, Returned](), dict[str, Correction]()
    for each in addition.checked:
        # A review task that nobody touched does not bring back a document whose `add` was undone.
        is_untouched = each.reviewed_labels and each.reviewed_labels.spans == each.version.spans
        if not each.known_as and not is_untouched:
            first = new.setdefault(_key(each), each)
            _check_agreed(first, first.version, each, each.version)
        for known in each.known_as:
            change = change_of(each, known, as_it_is := str(each.document.id) in take)
            correction = _correction(
                each, known, change or no_change(known.version), prefer, as_it_is
            )
            result = correction.result
            if change is None and each.version.spans != (
                known.version.on(each.version.text).spans_of(each.version.labels)
            ):
                addition.outdated.append(each)
            elif len(each.version.details_on(result)) < len(each.version.details):
                addition.details_refused.append(each)
            is_news = result != known.version or correction.is_contested
            if is_news or (change and _is_worth_keeping(correction)):
                one = corrections.setdefault(known.key, correction)
                _check_agreed(one.returned, one.result, each, result)
    addition.new, addition.corrections = list(new.values()), list(corrections.values())
    if prefer is None:
        addition.conflicts = [each for each in addition.corrections if each.is_contested]
    return addition


def _correction(
    returned: Returned, known: Labelled, change: MergedChange, prefer: Side | None, as_it_is: bool
) -> Correction:
    spans = change.settled(known.version, prefer == "file")
    details = detail_change(returned, known, spans, as_it_is)
    result = with_details(spans, details, returned, known, prefer == "file")
    return Correction(returned, known, change, details, result)


def _is_worth_keeping(correction: Correction) -> bool:
    """A return that changes nothing is kept too, where a later one must be compared with it."""
    known, came_back = correction.known, correction.returned.came_back
    copies = {entry.came_back.copy for entry in known.entries if entry.came_back}
    return came_back.batch is not None or came_back.copy in copies


def _restore_overlaps(addition: Addition) -> None:
    """By default doccano drops overlapping spans on import, so nobody saw or deleted them."""
    if any(len(kept_on_import(e.version.spans)) < len(e.version.spans) for e in addition.checked):
        return  # Some came back, so this doccano project allows overlaps.
    for at, each in enumerate(addition.checked):
        if not each.known_as or (each.guesses and each.came_back.batch):
            continue
        imported = (each.reviewed_labels or each.known_as[0].version).on(each.version.text).spans
        dropped = imported.difference(kept_on_import(imported), each.version.spans)
        dropped = frozenset(span for span in dropped if span.label in each.version.labels)
        version = replace(each.version, spans=each.version.spans | dropped)
        addition.checked[at] = replace(each, came_back=replace(each.came_back, version=version))
        addition.restored += len(dropped)


def _check_agreed(one: Returned, version: Version, other: Returned, its_version: Version) -> None:
    its_version = its_version.on(version.text)
    if (its_version.spans, its_version.details) != (version.spans, version.details):
        cause = tr(
            "document {one} has the text of {other}, with different labels. Make them agree, "
            "or remove one. `tagloom check` shows where people differ.",
            one=shown(other.document.id),
            other=shown(one.document.id),
        )
        raise bad_input(other.document.file, other.document.line, cause)


def _key(new: Returned) -> str:
    """The key of the text as it was handed out, which a copy with an unmended typo shares."""
    return new.offer.stored.key if new.offer else text_key(new.document.text).hex()


def _as_new(returned: Returned, ids: set[str]) -> Document:
    document, offered = returned.document, returned.offer.stored.meta if returned.offer else {}
    meta = {**offered, **document.meta, **{key: offered[key] for key in offered.keys() & {ORIGIN}}}
    name = document.id
    while str(name) in ids:
        name = f"{ADDED}:{name}"
    ids.add(str(name))
    own_keys = (NOTE, BATCH, HISTORY, CORRECTS)
    return replace(document, id=name, meta={k: v for k, v in meta.items() if k not in own_keys})
