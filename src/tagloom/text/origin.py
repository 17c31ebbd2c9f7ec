"""The metadata that says how a document came to be labelled."""

from tagloom.text.document import Document

ORIGIN = "tagloom_origin"  # A document without it is one that the user brought.
PICKED, RANDOM = "picked", "random"
NOTE = "tagloom_note"  # what `review export` tells the person
BATCH = "tagloom_batch"  # the name of the batch in which the document was handed out


def only_trains(document: Document) -> bool:
    """Picked documents are harder than usual ones, so scores on them would mislead."""
    return document.meta.get(ORIGIN) == PICKED
