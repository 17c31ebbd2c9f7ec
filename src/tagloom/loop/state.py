"""A project's labelled documents as they stand, with all that was added."""

from dataclasses import dataclass
from typing import Self

from tagloom.corpus.added import ADDED, lay_over
from tagloom.corpus.model import SPLITS, Document
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import added_source, read_sources
from tagloom.errors import Option, as_key, options_named


@dataclass(frozen=True)
class CorpusState:
    own: list[Document]  # as the user's files have them
    current: list[Document]  # the same in order, with corrections
    new: list[Document]

    @classmethod
    def read(cls, corpus: CorpusSettings) -> Self:
        """From the project's folder."""

        def key_of(option: Option) -> str:
            return f"{as_key(option, 'corpus')} (params.yaml)"

        with options_named(key_of):
            sources = [read_sources(corpus, split) for split in SPLITS if split in corpus.files]
            added = added_source(corpus).documents
        read = [each for found in sources for source in found.values() for each in source.documents]
        labelled = [each for each in read if each.spans is not None]
        current, new, _ = lay_over({ADDED: labelled}, added)
        unlabelled = [each for each in read if each.spans is None]
        return cls([*labelled, *unlabelled], current[ADDED], new)

    @property
    def labelled(self) -> list[Document]:
        return [*self.current, *self.new]

    @property
    def unlabelled(self) -> list[Document]:
        return self.own[len(self.current) :]
