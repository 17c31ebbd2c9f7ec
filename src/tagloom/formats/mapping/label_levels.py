"""Cuts labels such as Part/Pump to a level of their hierarchy."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tagloom.formats.mapping.builder import with_marks
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

_LEVEL_MARK = "/"


def cut_to_level(documents: Iterable[Document], reading: Reading) -> Iterator[Document]:
    level = reading.options.label_level
    if level is None:
        yield from documents
        return
    has_levels = False
    for document in documents:
        spans = document.spans_or_guesses or ()
        if any(_LEVEL_MARK in span.label for span in spans):
            has_levels = True
            marks = []
            for span in spans:
                label = _LEVEL_MARK.join(span.label.split(_LEVEL_MARK)[:level]).strip()
                mark = Mark(span.start, span.end, label or span.label, score=span.score)
                marks.append(replace(mark, id=span.id, attributes=span.attributes))
            cut = with_marks(document, marks, reading.account)
            document = replace(document, guesses=cut.spans) if document.is_guessed else cut
        yield document
    if not has_levels:
        reading.notify("no_levels", option="label_level")
