"""How a document came to be labelled, which decides whether it may test."""

from tagloom.corpus.model import Document

ORIGIN = "tagloom_origin"  # metadata. A document without it is one that the user brought
PICKED, RANDOM = "picked", "random"
NOTE = "tagloom_note"  # metadata: what `review export` tells the person


def only_trains(document: Document) -> bool:
    """Picked documents are harder than usual ones, so scores on them would mislead."""
    return document.meta.get(ORIGIN) == PICKED
