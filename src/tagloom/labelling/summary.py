"""The summary that `add` prints: what is new, what changed, and what was left alone."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tagloom.core.files import typed
from tagloom.core.shell import quoted
from tagloom.core.translation import counted, marked, tr
from tagloom.corpus.merge import Spans
from tagloom.evaluation.review.places import differences
from tagloom.formats.containers.files import shown
from tagloom.formats.mapping.detail_cells import detail_lines
from tagloom.formats.mapping.phrase_lines import PhraseFinder
from tagloom.labelling.addition import Addition, Correction
from tagloom.labelling.returns import Returned
from tagloom.labelling.state import added_folder
from tagloom.text.details import ATTRIBUTE, RELATION, Detail
from tagloom.text.origin import only_trains

_EDITS = {
    "missing span": marked("{count:,} added"),
    "spurious span": marked("{count:,} removed"),
    "wrong label": marked("{count:,} relabelled"),
    "wrong boundary": marked("{count:,} given other boundaries"),
}
_IDS_SHOWN = 10


def _listed(returned: Sequence[Returned]) -> str:
    ids = [str(each.document.id) for each in returned]
    names = ", ".join(ids[:_IDS_SHOWN]) + ", ..." * (len(ids) > _IDS_SHOWN)
    return counted(len(ids), "document") + (f" ({names})" if ids else "")


def summary_lines(addition: Addition, is_sheet: bool) -> Iterator[str]:
    new, changed = addition.new, addition.changed
    yield tr(
        "New documents: {count:,}, with {spans}. Of those, {picked:,} will only be learned "
        "from, and not used for scoring.",
        count=len(new),
        spans=counted(sum(len(each.version.spans) for each in new), "span"),
        picked=sum(only_trains(each.document) for each in addition.entries()[-len(new) :] if new),
    )
    altered = {id(each.returned) for each in changed} | set(map(id, addition.outdated))
    yield tr(
        "Changed: {changed}. Came back the same: {unchanged:,}.",
        changed=_listed([each.returned for each in changed]),
        unchanged=sum(bool(e.known_as) and id(e) not in altered for e in addition.checked),
    )
    yield from _edits(changed)
    yield from _details(addition)
    yield from _left_alone(addition, is_sheet)
    yield from _labels(addition)
    guessed = [each for each in new if each.version.spans]  # An empty row may have had no guess.
    if as_guessed := sum(bool(e.guesses and e.guesses.spans == e.version.spans) for e in guessed):
        yield tr(
            "New documents that came back just as they were guessed: {count:,}.", count=as_guessed
        )


def _edits(changed: Sequence[Correction]) -> Iterator[str]:
    edits = Counter[str]()
    for each in changed:
        for place in differences(each.known.version.on(each.result.text).spans, each.result.spans):
            edits[_EDITS[place.kind]] += len(place.present or place.suggested)
    if edits:
        yield tr("Spans: {edits}.", edits=", ".join(tr(how, count=n) for how, n in edits.items()))
    if mended := [each.returned for each in changed if each.result.text != each.known.version.text]:
        yield tr("The text was corrected in {documents}.", documents=_listed(mended))
    if emptied := [e.returned for e in changed if e.known.version.spans and not e.result.spans]:
        yield tr("Every span was removed from {documents}.", documents=_listed(emptied))


def _details(addition: Addition) -> Iterator[str]:
    added, removed = [e for each in addition.new for e in each.version.details], list[Detail]()
    for each in addition.changed:
        added += each.result.details - each.details_before
        removed += each.details_before - each.result.details
    templates = {
        RELATION: tr("Relations: {added:,} added, {removed:,} removed."),
        ATTRIBUTE: tr("Attributes: {added:,} added, {removed:,} removed."),
    }
    for kind, template in templates.items():
        counts = [sum(each.kind == kind for each in side) for side in (added, removed)]
        if any(counts):
            yield template.format(added=counts[0], removed=counts[1])
    unspoken = {
        detail.name
        for each in addition.checked
        for own in each.known_as
        for detail in own.version.details
        if detail.topic not in each.version.topics and each.came_back.batch is None
    }
    if unspoken:
        yield tr(
            "The file says nothing of the relations or attributes {names}, so they stay. To delete "
            "them, work in the sheet that `tagloom export all.xlsx` writes.",
            names=", ".join(sorted(unspoken)),
        )
    known = {each.topic for each in addition.state.overlay.details}
    if new := sorted({each.name for each in added if each.topic not in known}):
        yield tr(
            "Relations and attributes that the corpus did not have: {names}.", names=", ".join(new)
        )


def _left_alone(addition: Addition, is_sheet: bool) -> Iterator[str]:
    if addition.unchecked:
        yield tr(
            "Not added, as nobody checked or labelled them: {count:,}.",
            count=len(addition.unchecked),
        )
    if is_sheet and (edited := list(filter(_was_edited, addition.unchecked))):
        yield tr(
            "  Of those, these were edited but have no x under `checked`: {documents}.",
            documents=_listed(edited),
        )
    if withdrawn := [each for each in addition.unchecked if _was_added(each)]:
        yield tr(
            "  Of those, these were added before, and stay: {documents}. To take an `add` back, "
            "delete its file in {folder}.",
            documents=_listed(withdrawn),
            folder=typed(added_folder(addition.state.project, addition.state.settings)),
        )
    if addition.outdated:
        yield tr(
            "Left as they are, since the project has a later correction: {documents}. To go back "
            "to the file's version of one, add --take {id}",
            documents=_listed(addition.outdated),
            id=quoted(str(addition.outdated[0].document.id)),
        )
    if addition.details_refused:
        yield tr(
            "Some relations or attributes were not taken in, as the project has removed their "
            "spans: {documents}.",
            documents=_listed(addition.details_refused),
        )
    if addition.restored:
        yield tr(
            "Spans that were kept, as doccano's import drops those that overlap: {count:,}.",
            count=addition.restored,
        )


def _was_added(row: Returned) -> bool:
    """Whether the row was added from this very file, which means that its mark was removed."""
    earlier = (entry.came_back for known in row.known_as for entry in known.entries)
    return any(each and each.copy == row.came_back.copy for each in earlier)


def _was_edited(row: Returned) -> bool:
    if not (shown := row.shown):
        return False
    is_same = shown.spans_of(row.version.labels) == row.version.spans
    return not is_same or not row.version.details <= shown.details


def _labels(addition: Addition) -> Iterator[str]:
    uncovered = {
        span.label
        for each in addition.checked
        for known in each.known_as
        for span in known.version.spans
        if span.label not in each.version.labels
        if not each.guesses or span.label in each.guesses.labels  # or the batch did not ask for it
    }
    if uncovered:
        yield tr(
            "The file says nothing of {labels}, so those spans stay as they are. If the person "
            "deleted them, name all the labels that they checked with --labels.",
            labels=", ".join(sorted(uncovered)),
        )
    versions = [*(e.version for e in addition.new), *(e.result for e in addition.corrections)]
    brought = {span.label for version in versions for span in version.spans}
    if new := sorted(brought - set(addition.state.overlay.labels)):
        yield tr("Labels that the corpus did not have: {new_labels}.", new_labels=", ".join(new))
    chosen = addition.state.settings.labels
    if unused := [label for label in new if chosen and label not in chosen]:
        yield tr("To train on {labels}, add them to `corpus.labels`.", labels=", ".join(unused))


def conflict_lines(conflicts: Sequence[Correction]) -> Iterator[str]:
    yield tr(
        "The file and the project disagree on {documents}, so nothing was added.",
        documents=counted(len(conflicts), "document"),
    )
    for each in conflicts:
        change, document = each.change, each.returned.document
        yield f"  {document.id}: {shown(change.text)}"
        if change.is_text_contested:
            yield tr("    the project's text: {text}", text=shown(each.known.version.text))
        sides = []
        if contested := change.merged.contested:
            sides.append([_named(change.text, contested & e) for e in (change.ours, change.theirs)])
        if each.details.is_contested:
            finder = PhraseFinder(each.result.text)
            places = {detail.spans for detail in each.details.ours | each.details.theirs}
            both = each.details_before, each.returned.version.details_on(each.result)
            lines = (detail_lines((d for d in own if d.spans in places), finder) for own in both)
            sides.append(["; ".join(own) or tr("nothing there") for own in lines])
        for ours, theirs in sides:
            yield tr("    the project has: {spans}", spans=ours)
            yield tr("    the file has:    {spans}", spans=theirs)
    yield tr(
        "Repeat the command with --prefer file or --prefer project, which decides only these "
        "places. For a mixture, first edit the file so that it is right, and use --prefer file."
    )


def _named(text: str, spans: Spans) -> str:
    finder = PhraseFinder(text)
    lines = [f'"{finder.line_for(span.start, span.end)}" ({span.label})' for span in sorted(spans)]
    return ", ".join(lines) or tr("no span")
