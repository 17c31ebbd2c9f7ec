"""Works out what a person changed in one document's relations and attributes."""

from dataclasses import replace

from tagloom.corpus.merge import MergedDetails, Version, merge_details
from tagloom.corpus.overlay import Labelled
from tagloom.labelling.changes import earlier_returns
from tagloom.labelling.returns import Returned
from tagloom.text.details import RELATION


def _bases(returned: Returned, known: Labelled) -> list[Version]:
    """The versions that the person may have begun from. Their own means no change."""
    came_back, now, theirs = returned.came_back, known.version, returned.version
    earlier, same_copy = earlier_returns(came_back, known)
    if same_copy:
        return [theirs if came_back.saved < same_copy[-1].saved else same_copy[-1].version]
    seen = [each.version for each in earlier] + ([] if came_back.batch else known.past)
    if any(e.topics >= theirs.topics and e.details_on(theirs) == theirs.details for e in seen):
        return [theirs]
    if not came_back.batch:
        return [now]
    if (shown := returned.shown) is None:  # What was handed out has been deleted.
        return [replace(now, details=frozenset()), now]
    if returned.guesses:  # A guess that was kept is news only where the project has not looked.
        shown = replace(shown, details=frozenset(e for e in shown.details if e.topic in now.topics))
    # It may be a colleague's copy of the batch, or an earlier copy saved under a new name.
    return [shown, *seen[-1:]]


def detail_change(
    returned: Returned, known: Labelled, spans: Version, as_it_is: bool
) -> MergedDetails:
    """`spans` is the document once its spans are merged."""
    bases = [known.version] if as_it_is else _bases(returned, known)
    return merge_details(bases, known.version, returned.version, spans)


def with_details(
    spans: Version, merged: MergedDetails, returned: Returned, known: Labelled, prefers_file: bool
) -> Version:
    now, theirs, details = known.version, returned.version, merged.settled(prefers_file)
    topics, has_relations = now.topics | {each.topic for each in details}, now.has_relations
    # Someone who checks a suggestion does not read the text for every relation that is on offer.
    if returned.is_a_row or not returned.reviewed_labels:
        topics, has_relations = topics | theirs.topics, has_relations or theirs.has_relations
    has_relations = has_relations or any(each.kind == RELATION for each in details)
    return replace(spans, details=details, topics=topics, has_relations=has_relations)
