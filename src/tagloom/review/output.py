"""Writes documents for `export` and `merge`, never over anything of the user's."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tagloom.corpus.account import SpanEvent, write_account
from tagloom.corpus.formats.convert import Conversion
from tagloom.corpus.formats.registry import write_corpus
from tagloom.corpus.model import Document


def write_documents(
    target: Path,
    documents: Sequence[Document],
    formats: tuple[str, str],
    not_read: Iterable[SpanEvent],
    language: str,
) -> str:
    """Write, list each span that was lost on the way, and say what was done.

    `formats` holds the source's format and the target's.
    """
    not_held = write_corpus(target, documents, formats[1], language=language)
    spans = sum(len(document.spans or ()) for document in documents)
    done = Conversion(
        *formats,
        target,
        documents=len(documents),
        unlabelled=sum(document.spans is None for document in documents),
        empty=sum(not each.sentences and not each.text.strip() for each in documents),
        spans=spans - sum(event.outcome == "left out" for event in not_held),
        account=[*not_read, *not_held],
    )
    if done.account:
        write_account(done.account_path, done.account)
    return done.describe()
