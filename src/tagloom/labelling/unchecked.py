"""`tagloom next --label`: labelled documents again, for a label that came after them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.files import typed
from tagloom.core.translation import tr
from tagloom.labelling.handout import checked_format, hand_out, wrote
from tagloom.labelling.next import guessed, named_labels, renamed, searching_model
from tagloom.labelling.offers import Offers
from tagloom.labelling.state import CorpusState
from tagloom.text.document import Guesses, Span
from tagloom.text.glossary import Glossary
from tagloom.text.parts import text_key


def write_unchecked(
    state: CorpusState, target: Path, count: int, format: str | None, labels: Sequence[str]
) -> Iterator[str]:
    """A batch of labelled documents in which nobody has looked for those labels, for them alone."""
    format, model = checked_format(state, target, format), searching_model(state.project)
    labels = named_labels(labels, state.overlay.labels)
    waiting = Offers(state.project).guessed_keys(only_for=labels)
    unchecked = {
        text_key(each.document.text): each.document
        for each in state.overlay.labelled
        if not each.version.labels.issuperset(labels)
    }
    # In the order of their hashes, so that a part of them is a fair sample to score the label on.
    keys = sorted(unchecked.keys() - waiting)
    named = tr(", ").join(labels)
    if not unchecked:
        raise TagloomError(
            tr(
                "Every labelled document has been checked for {labels}. For new documents, leave "
                "out --label.",
                labels=named,
            )
        )
    if not keys:
        raise TagloomError(
            tr(
                "The documents that were not checked for {labels} are all in an earlier batch. To "
                "be offered them again, delete that batch's file in {path}.",
                labels=named,
                path=typed(state.project.offered),
            )
        )
    documents, name_of = [unchecked[key] for key in keys[:count]], state.label_of_last_run()
    found = guessed(documents, model, Glossary({}), "und")
    batch = []
    for document, each in zip(documents, found, strict=True):
        spans = [*(document.spans or ()), *renamed(each.guesses or (), name_of)]
        own = dict.fromkeys(Span(*span.row()[:4]) for span in spans if span.label in labels)
        batch.append(document.with_guesses(Guesses(list(own))))
    how_to_go_on = hand_out(state, batch, labels, target, format, with_details=False)
    yield wrote(batch, target)
    if new := [label for label in labels if label not in state.overlay.labels]:
        yield tr("Labels that the corpus did not have: {new_labels}.", new_labels=", ".join(new))
    yield tr(
        "Mark only {labels} in them. Their other labels are not shown, and stay as they are. "
        "Documents left to check after these: {count:,}.",
        labels=named,
        count=len(keys) - len(batch),
    )
    if model and any(each.guesses for each in batch):
        yield tr("Their spans are guesses by {model}. Check each one.", model=typed(model.folder))
    yield from how_to_go_on
