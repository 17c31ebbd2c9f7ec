"""What an `add` would do that may well be a mistake, and so is asked about first."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tagloom.core.translation import counted, tr
from tagloom.corpus.merge import Version
from tagloom.evaluation.review.places import differences
from tagloom.formats.containers.files import shown
from tagloom.formats.reading import Remarks
from tagloom.labelling.addition import Addition
from tagloom.labelling.offers import Offers
from tagloom.labelling.relabel import relabel_command
from tagloom.text.document import Span
from tagloom.text.label_names import look_alike
from tagloom.text.parts import text_key

# A count is large if it reaches _ALWAYS_MANY, or both _MANY and _LARGE_SHARE of its total.
_MANY, _LARGE_SHARE = 5, 0.2
_ALWAYS_MANY = 50
# A new label may be an old one renamed if this share of its phrases have had the old label.
_SAME_PHRASES = 0.3


def questions(addition: Addition, offers: Offers, remarks: Remarks, reviewed: bool) -> list[str]:
    return [
        *_removals(addition),
        *_renamings(addition),
        *_details(addition),
        *_changed_texts(addition),
        *_disagreements(addition, remarks),
        *_doubled_labels(addition),
        *_unknown_batches(addition, offers),
        *(_half_done(remarks) if reviewed else _unmarked_guesses(addition, remarks)),
    ]


def _is_much(count: int, total: int) -> bool:
    return count >= _ALWAYS_MANY or count >= max(_MANY, _LARGE_SHARE * total)


def _removals(addition: Addition) -> Iterator[str]:
    lost = Counter(
        span.label
        for each in addition.changed
        for place in differences(each.change.ours, each.result.on(each.change.text).spans)
        for span in place.present
        if span.label not in {other.label for other in place.suggested}
    )
    known = [known.version for each in addition.checked for known in each.known_as]
    had = Counter(span.label for version in known for span in version.spans)
    if _is_much(lost.total(), had.total()) or any(_is_much(lost[e], had[e]) for e in lost):
        counts = (
            tr("{count:,} of {total:,} {label}", count=count, total=had[label], label=label)
            for label, count in lost.most_common()
        )
        yield tr(
            "It removes or relabels many of these documents' spans: {counts}.",
            counts=tr(", ").join(counts),
        )
    # Label Studio opens a task with no spans when its page is loaded again.
    elif emptied := [e for e in addition.changed if len(e.change.ours) > 1 and not e.result.spans]:
        yield tr(
            "It removes every span from {documents}, such as {id}.",
            documents=counted(len(emptied), "document"),
            id=shown(emptied[0].returned.document.id),
        )


def _details(addition: Addition) -> Iterator[str]:
    lost = sum(len(each.details_before - each.result.details) for each in addition.changed)
    total = sum(len(known.version.details) for each in addition.checked for known in each.known_as)
    if _is_much(lost, total):
        yield tr(
            "It removes or changes {count:,} of the documents' {total:,} relations and attributes.",
            count=lost,
            total=total,
        )
    old = {each.name for each in addition.state.overlay.details}
    uses = Counter(detail.name for each in addition.checked for detail in each.version.details)
    for name, _ in uses.most_common():
        if name not in old and (twin := look_alike(name, old)):
            yield tr(
                "The new relation or attribute {name!r} looks like {other!r}. If that is a slip, "
                "correct it in the file.",
                name=name,
                other=twin,
            )
        old.add(name)


def _phrase(version: Version, span: Span) -> bytes:
    return text_key(version.text[span.start : span.end])


def _renamings(addition: Addition) -> Iterator[str]:
    """A new label that is spelt like an old one, or is given to the phrases of an old one."""
    old = set(addition.state.overlay.labels)
    old |= {span.label for e in addition.checked if e.shown for span in e.shown.spans}
    phrases: dict[str, list[bytes]] = defaultdict(list)
    for each in addition.checked:
        for span in (span for span in each.version.spans if span.label not in old):
            phrases[span.label].append(_phrase(each.version, span))
    if not phrases:
        return
    labels_of_phrase = defaultdict(set)
    standing = [each.version for each in addition.state.overlay.labelled]
    for version in (*standing, *(each.shown for each in addition.checked if each.shown)):
        for span in version.spans:
            labels_of_phrase[_phrase(version, span)].add(span.label)
    for label in sorted(phrases, key=lambda each: (-len(phrases[each]), each)):
        shared = Counter(other for each in phrases[label] for other in labels_of_phrase[each])
        other, count = max(sorted(shared.items()), key=lambda each: each[1], default=("", 0))
        if twin := look_alike(label, old):
            yield tr(
                "The new label {label!r} looks like {other!r}. If they are one, go on, and then "
                "merge them: {command}",
                label=label,
                other=twin,
                command=relabel_command(label, twin),
            )
        elif count >= _SAME_PHRASES * len(phrases[label]):
            yield tr(
                "The new label {label!r} is on phrases that have been {other!r} so far ({count:,} "
                "of {total:,}). If that is a slip, correct it in the file. If it is that label's "
                "new name, rename that first: {command}",
                label=label,
                other=other,
                count=count,
                total=len(phrases[label]),
                command=relabel_command(other, label),
            )
        old.add(label)


def _changed_texts(addition: Addition) -> Iterator[str]:
    mended = [e for e in addition.corrections if e.result.text != e.known.version.text]
    if by_id := [each for each in mended if each.returned.by_id]:
        yield tr(
            "It replaces the text of {documents} with the same id and nearly the same text: {old} "
            "becomes {new}. If that is meant as a new document, give it a new id.",
            documents=counted(len(by_id), "document"),
            old=shown(by_id[0].known.version.text),
            new=shown(by_id[0].result.text),
        )
    pairs = [(e.known.version.text, e.result.text) for e in mended if not e.returned.by_id]
    pairs += [(e.shown.text, e.version.text) for e in addition.new if e.shown]
    pairs = [(old, new) for old, new in pairs if old.split() != new.split()]
    if _is_much(len(pairs), len(addition.checked)):
        yield tr(
            "It changes the text of {count:,} documents, as saving in another encoding can. For "
            "example, {old} becomes {new}.",
            count=len(pairs),
            old=shown(pairs[0][0]),
            new=shown(pairs[0][1]),
        )


def _disagreements(addition: Addition, remarks: Remarks) -> Iterator[str]:
    """The file has several people's versions of a text, and only one of them is read."""
    by_text: dict[str, dict[str, frozenset[Span]]] = defaultdict(dict)
    for who, document in remarks.versions:
        by_text[document.text][who] = frozenset(document.spans or ())
    differing = [
        each.document.id
        for each in (*addition.new, *(each.returned for each in addition.corrections))
        if len(
            set(by_text[each.document.text].values())
            - {each.reviewed_labels and each.reviewed_labels.spans}
        )
        > 1
    ]
    if differing:
        yield tr(
            "Several people labelled {documents} differently, such as {id}, and only one "
            "version of each is taken. `tagloom check` on the file shows where they differ.",
            documents=counted(len(differing), "document"),
            id=shown(differing[0]),
        )


def _with_two_labels(version: Version, labels: frozenset[str]) -> list[Span]:
    spans = sorted(version.spans_of(labels))
    return [a for a, b in pairwise(spans) if (a.start, a.end) == (b.start, b.end)]


def _doubled_labels(addition: Addition) -> Iterator[str]:
    """As when a phrase is typed under its right label, and left under the wrong one too."""
    standing = (each.version for each in addition.state.overlay.labelled)
    if any(_with_two_labels(each, each.labels) for each in standing):
        return
    results = [(e, e.version) for e in addition.new]
    results += [(e.returned, e.result) for e in addition.changed]
    for returned, version in results:
        if doubled := _with_two_labels(version, returned.version.labels):
            yield tr(
                "A phrase gets two labels, which none has had so far: {phrase} in document {id}.",
                phrase=shown(version.text[doubled[0].start : doubled[0].end]),
                id=shown(returned.document.id),
            )
            return


def _unknown_batches(addition: Addition, offers: Offers) -> Iterator[str]:
    named = (each.came_back.batch for each in addition.new)
    if unknown := [batch for batch in named if batch and not offers.in_batch(batch)]:
        yield tr(
            "This project has no record of the batch that gave {documents}. It may be another "
            "project's.",
            documents=counted(len(unknown), "document"),
        )


def _half_done(remarks: Remarks) -> Iterator[str]:
    if remarks.marked_rows and remarks.unmarked_rows:
        yield tr(
            "Some rows have a mark under `checked`, but --reviewed also takes the {count:,} that "
            "have none. Leave it out to add only the marked rows.",
            count=remarks.unmarked_rows,
        )


def _unmarked_guesses(addition: Addition, remarks: Remarks) -> Iterator[str]:
    """A person, a tool or a script may have dropped the marks that tell guesses from labels."""
    if remarks.has_check_marks or remarks.tasks:
        return
    as_guessed = [
        each
        for each in addition.new
        if each.version.spans and not each.came_back.batch
        if each.guesses and each.guesses.spans == each.version.spans
    ]
    if as_guessed:
        yield tr(
            "In {documents}, the spans are just the guesses that were handed out, and nothing "
            "shows that a person checked them.",
            documents=counted(len(as_guessed), "document"),
        )
    elif remarks.label_columns is not None and (addition.new or addition.changed):
        yield tr(
            "Every row counts as a person's labels. If some hold a model's guesses, first add a "
            "column named `checked`, with an x in each row that a person has checked."
        )
