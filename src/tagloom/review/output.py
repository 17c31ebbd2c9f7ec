"""Writes documents for `export` and `merge`, never over anything of the user's."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tagloom.corpus.account import SpanEvent, write_account
from tagloom.corpus.formats.convert import Conversion
from tagloom.corpus.formats.registry import write_corpus
from tagloom.corpus.model import Document
from tagloom.errors import TagloomError
from tagloom.translation import tr


def check_new(target: Path, inputs: Iterable[Path]) -> None:
    """An earlier export may hold corrections by now, so even that is not replaced."""
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise TagloomError(
            tr("{target} exists already, and may hold your work. Name a new output.", target=target)
        )
    for path in inputs:
        if target.resolve().is_relative_to(path.resolve()):
            raise TagloomError(
                tr(
                    "{target} is inside {path}, which is an input. Name another place.",
                    target=target,
                    path=path,
                )
            )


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
