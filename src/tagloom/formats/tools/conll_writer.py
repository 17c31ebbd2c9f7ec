"""Writes CoNLL columns, parted by tabs: the token, its part of speech if known, a BIO tag."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from tagloom.core.files import atomic_text
from tagloom.formats.clues import NO_TAG
from tagloom.formats.containers.conll import GUESSED_LINE
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document
from tagloom.text.tags import OUTSIDE, spans_to_tags
from tagloom.text.words import word_spans

_BREAK = re.compile("[\t\n\r]")


def _in_words(
    documents: Iterable[Document], language: str, account: list[SpanEvent]
) -> Iterator[Document]:
    """The documents with sentences, and with spans that one tag for each word can hold."""
    # Segmenters are slow to import, and no other format needs them.
    from tagloom.text.segment import segment
    from tagloom.text.spans import fit_for_training

    for document in documents:
        if document.is_guessed:  # kept beside the spans, as the sign of what they are
            document = replace(document, spans=document.guesses)
        if document.spans and document.sentences is None:
            # First, so that a span that is left out does not split a word.
            document = fit_for_training(document, account)
        document = segment(document, language, respect_spans=True, cleans=False)
        yield fit_for_training(document, account) if document.spans else document


def _lines(document: Document, with_pos: bool) -> Iterator[str]:
    for sentence, spans in zip(document.sentences or (), word_spans(document), strict=True):
        blank = (NO_TAG,) * len(sentence)
        tags = blank if document.spans is None else spans_to_tags(spans, len(sentence))
        pos = [sentence.pos or blank] if with_pos else []
        for cells in zip(sentence.words, *pos, tags, strict=True):
            yield "\t".join([_BREAK.sub(" ", cell) for cell in cells]) + "\n"
        yield "\n"


def write(path: Path, documents: Iterable[Document], language: str) -> list[SpanEvent]:
    account: list[SpanEvent] = []
    remaining = _in_words(documents, language, account)
    first_two = list(islice(remaining, 2))
    with_pos = any(sentence.pos for each in first_two for sentence in each.sentences or ())
    with atomic_text(path) as stream:
        for document in chain(first_two, remaining):
            if len(first_two) > 1:
                stream.write("-DOCSTART-\t" + ("-X-\t" if with_pos else "") + f"{OUTSIDE}\n\n")
            if document.is_guessed:
                stream.write(f"{GUESSED_LINE}\n")
            stream.writelines(_lines(document, with_pos))
    return account
