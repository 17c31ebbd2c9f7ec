"""Cuts labels such as Part/Pump to a level of their hierarchy."""

from collections.abc import Iterable, Iterator

from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

_LEVEL_MARK = "/"


def cut_to_level(documents: Iterable[Document], reading: Reading) -> Iterator[Document]:
    level, has_levels = reading.options.label_level, False
    for document in documents:
        spans = document.spans_or_guesses or ()
        if level and any(_LEVEL_MARK in span.label for span in spans):
            has_levels = True
            marks = []
            for span in spans:
                label = _LEVEL_MARK.join(span.label.split(_LEVEL_MARK)[:level]).strip()
                marks.append(Mark.of(span.renamed(label or span.label)))
            builder = DocumentBuilder.like(document, reading).add(marks)
            document = builder.build(document.is_guessed, reviewable=False)
        yield document
    if level and not has_levels:
        reading.notify("no_levels", option="label_level")
