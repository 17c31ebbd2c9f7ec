"""Works out what a person changed in one document, and merges that with the project's version.

A change is a difference from the *base*, the version that the person began from. Where several
versions could be the base, a change is made only if it follows from them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from tagloom.corpus.added import Return
from tagloom.corpus.merge import Merged, Spans, Version, three_way
from tagloom.corpus.overlay import Labelled
from tagloom.labelling.returns import Returned
from tagloom.text.document import Span
from tagloom.text.parts import text_key


@dataclass(frozen=True)
class MergedChange:
    """Both sides' spans are placed in `text`."""

    text: str
    ours: Spans
    theirs: Spans
    merged: Merged
    labels: frozenset[str]  # that the document has then been checked for
    is_text_contested: bool = False

    @property
    def is_contested(self) -> bool:
        return self.is_text_contested or bool(self.merged.contested)

    def settled(self, now: Version, prefers_file: bool) -> Version:
        spans = self.merged.settled_by(self.theirs if prefers_file else self.ours)
        version = Version(self.text, spans, self.labels)
        return version.on(now.text) if self.is_text_contested and not prefers_file else version


def no_change(now: Version) -> MergedChange:
    return MergedChange(now.text, now.spans, now.spans, Merged(now.spans, frozenset()), now.labels)


def earlier_returns(came_back: Return, known: Labelled) -> tuple[list[Return], list[Return]]:
    """Those of the same batch, and among them those of the same file or task."""
    earlier = [e.came_back for e in known.entries if e.came_back]
    earlier = [each for each in earlier if each.batch == came_back.batch]
    return earlier, [each for each in earlier if each.copy == came_back.copy]


def change_of(returned: Returned, known: Labelled, as_it_is: bool = False) -> MergedChange | None:
    """None where the person has changed nothing since it was handed out or last added.

    `as_it_is` takes the file's version, whatever came before.
    """
    came_back, now = returned.came_back, known.version
    earlier, same_copy = earlier_returns(came_back, known)
    seen = [each.version for each in earlier]
    seen += filter(None, [returned.reviewed_labels] if came_back.batch else known.past)
    was_seen = any(_is_same(returned, each) for each in seen)
    if not as_it_is and was_seen and _is_untouched(returned, same_copy):
        return None

    text = came_back.version.text if as_it_is or _mends_text(returned, known, seen) else now.text
    ours, theirs = now.on(text), came_back.version.on(text)
    bases = [ours] if as_it_is else _bases(returned, known, earlier, text)
    if same_copy and not as_it_is:
        bases = [reduce(_updated, (e.version.on(text) for e in same_copy), b) for b in bases]
        # An old copy that was put back in its place looks just like a change that was taken back.
        bases += [theirs] * was_seen
    began_with = same_copy[-1].version if same_copy else returned.shown if came_back.batch else now
    is_text_contested = (
        not as_it_is
        and text != now.text
        and _plain(returned, (began_with or now).text) != _plain(returned, now.text)
    )
    merged = _agreed([_merged(base, ours, theirs) for base in bases], ours, theirs)
    labels = now.labels | _looked_for(returned)
    return MergedChange(text, ours.spans, theirs.spans, merged, labels, is_text_contested)


def _plain(returned: Returned, text: str) -> object:
    """A person may mend a text's case or spaces in a batch. Elsewhere, tools change those."""
    return text.split() if returned.came_back.batch else text_key(text)


def _is_same(returned: Returned, other: Version) -> bool:
    version = returned.version
    return (
        _plain(returned, version.text) == _plain(returned, other.text)
        and version.labels <= other.labels
        and version.spans == other.on(version.text).spans_of(version.labels)
    )


def _is_untouched(returned: Returned, same_copy: Sequence[Return]) -> bool:
    """Whether a version seen before is merely old, and not a person's undoing of a change."""
    if not same_copy:
        return True
    last = same_copy[-1]
    return _is_same(returned, last.version) or returned.came_back.saved < last.saved


def _mends_text(returned: Returned, known: Labelled, seen: Sequence[Version]) -> bool:
    others = filter(None, (known.version, *known.past, *seen, returned.shown))
    return all(_plain(returned, e.text) != _plain(returned, returned.version.text) for e in others)


def _bases(
    returned: Returned, known: Labelled, earlier: Sequence[Return], text: str
) -> list[Version]:
    """The versions that the person may have begun from, if this file is new to `add`."""
    now, theirs = known.version.on(text), returned.version.on(text)
    if not returned.came_back.batch:
        # It is most likely made from today's version, unless it is more like an older one.
        def distance(version: Version) -> int:
            return len(version.spans_of(theirs.labels) ^ theirs.spans)

        older = (_updated(now, e.on(text)) for e in (*known.past, *(e.version for e in earlier)))
        return [now, *(each for each in older if distance(each) < distance(now))]
    nothing = Version(text, frozenset(), frozenset())
    if returned.reviewed_labels:
        bases = [returned.reviewed_labels.on(text)]
    elif returned.guesses:
        # A guess that the person kept is their label, but the project may have rejected it.
        guesses = returned.guesses.on(text)
        bases = [nothing, Version(text, guesses.spans_of(now.labels), now.labels)]
    else:  # What was handed out has been deleted, or was another project's.
        bases = [nothing, now]
    # It may be a colleague's copy of the batch, or an earlier copy saved under a new name.
    return bases + [_updated(bases[0], each.version.on(text)) for each in earlier[-1:]]


def _updated(version: Version, later: Version) -> Version:
    """`version`, with the spans of `later` for every label that `later` was checked for."""
    spans = later.spans | version.spans_of(version.labels - later.labels)
    return Version(later.text, spans, version.labels | later.labels)


def _merged(base: Version, ours: Version, theirs: Version) -> Merged:
    """A label that the file does not cover stays as it is. One that is new to the document is
    merged separately, since it may well overlap the others."""
    agreed, contested = ours.spans_of(ours.labels - theirs.labels), frozenset[Span]()
    for labels in (theirs.labels & ours.labels, theirs.labels - ours.labels):
        merged = three_way(*(each.spans_of(labels) for each in (base, ours, theirs)))
        agreed, contested = agreed | merged.agreed, contested | merged.contested
    return Merged(agreed, contested)


def _agreed(merges: Sequence[Merged], ours: Version, theirs: Version) -> Merged:
    agreed = frozenset.intersection(*(each.agreed for each in merges))
    contested = frozenset.union(*(each.agreed | each.contested for each in merges)) - agreed
    # A phrase that was given another label would else keep its old one too, if the file happens
    # not to cover that.
    uncovered = {(s.start, s.end): s for s in ours.spans_of(ours.labels - theirs.labels)}
    for span in agreed - ours.spans:
        if span.label in ours.labels and (old := uncovered.get((span.start, span.end))):
            contested |= {span, old}
    return Merged(agreed - contested, contested)


def _looked_for(returned: Returned) -> frozenset[str]:
    """Someone who checks a suggestion does not read the text for every label that is on offer."""
    version, shown = returned.version, returned.reviewed_labels
    found = {span.label for span in version.spans}
    return version.labels - (shown.labels - found) if shown else version.labels
