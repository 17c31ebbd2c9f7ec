"""The metadata that says how a document came to be labelled."""

from tagloom.text.document import Document

ORIGIN = "tagloom_origin"  # A document without it is one that the user brought.
PICKED, RANDOM = "picked", "random"
NOTE = "tagloom_note"  # what `review export` tells the person
BATCH = "tagloom_batch"  # the name of the batch in which the document was handed out
# The labels that a person looked for. A document without it was checked for all its file's labels.
CHECKED_FOR = "tagloom_checked_for"


def only_trains(document: Document) -> bool:
    """Picked documents are harder than usual ones, so scores on them would mislead."""
    return document.meta.get(ORIGIN) == PICKED


def checked_for(document: Document, usual: frozenset[str]) -> frozenset[str]:
    """`usual` holds the labels of the document's file."""
    listed = document.meta.get(CHECKED_FOR)
    if not isinstance(listed, list):
        return usual
    return frozenset(map(str, listed)) | {span.label for span in document.spans or ()}
