"""The Python API."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tagloom.formats.containers.files import check_length
from tagloom.tagging.model import Model, chunks_of
from tagloom.text.document import Document, Span


@dataclass(frozen=True, slots=True)
class Link:
    """A relation from one span to another. `score` is the chance that it is right."""

    head: Span
    tail: Span
    label: str
    score: float | None


@dataclass(frozen=True, slots=True)
class TaggedDocument:
    text: str
    spans: list[Span]
    relations: list[Link]

    def phrase(self, span: Span) -> str:
        return self.text[span.start : span.end]


class Tagger:
    """A saved model. Make one with `Tagger.load`; threads may share it."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], encoder: str | os.PathLike[str] | None = None
    ) -> Self:
        """Open a model folder, such as a project's `out/model` or `out/model-crf`.

        `encoder` is another place to find a neural model's encoder, such as a local folder.
        Raises `TagloomError` for a damaged or newer model, or a different encoder.
        """
        model = Model(Path(path).expanduser(), None if encoder is None else os.fspath(encoder))
        model.load_weights()
        return cls(model)

    def tag(self, text: str) -> list[Span]:
        """The spans of one document, in order: `text[span.start : span.end]` is each one's text.

        Raises `TagloomError` for a text of over 5,000,000 characters.
        """
        return self.tag_many([text])[0]

    def tag_document(self, text: str) -> TaggedDocument:
        """One document with its spans and the relations among them."""
        [(spans, relations)] = self._model.tag_chunk(list(_documents([text])))
        named = {span.id: span for span in spans}
        links = [Link(named[e.head], named[e.tail], e.label, e.score) for e in relations or ()]
        return TaggedDocument(text, list(spans), links)

    def tag_many(self, texts: Iterable[str]) -> list[list[Span]]:
        """The spans of each document. Faster than calling `tag` on each."""
        if isinstance(texts, str):
            raise TypeError("tag_many takes several texts; use tag for a single string")
        return [
            list(found.spans)
            for chunk in chunks_of(_documents(texts))
            for found in self._model.tag_chunk(chunk)
        ]


def _documents(texts: Iterable[object]) -> Iterator[Document]:
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"a text must be a str, and text {index} is {type(text).__name__}")
        yield Document(index, check_length(text, f"texts[{index}]"))
