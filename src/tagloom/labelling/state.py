"""A project's corpus as it stands, with all that was added."""

from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tagloom.core.errors import Naming, TagloomError, as_key, options_named
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.corpus.added import read_added
from tagloom.corpus.overlay import Overlay, lay_over
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.sources import Source, read_sources
from tagloom.project.params import load_params
from tagloom.text.document import SPLITS, Document


@dataclass(frozen=True)
class CorpusState:
    project: Layout
    settings: CorpusSettings
    sources: dict[str, Source]  # the user's own files, as they are
    added: list[Document]  # every entry, as it is stored
    overlay: Overlay

    @classmethod
    def read(cls, project: Layout) -> Self:
        settings, sources = load_params(project.params).corpus, dict[str, Source]()
        with chdir(project.root), options_named(named_in_params("corpus")):
            for split in (each for each in SPLITS if each in settings.files):
                sources |= read_sources(settings, split)
            added = read_added(added_folder(Layout(), settings), settings.label_level)
        own = {split: source.documents for split, source in sources.items()}
        return cls(project, settings, sources, added, lay_over(own, added, settings.label_map))

    @property
    def inputs(self) -> list[Path]:
        """The files and folders that the project reads, in which nothing may be written."""
        files = (self.project.root / each for each in self.settings.files.values())
        return [self.project.out, *files]

    @property
    def labelled(self) -> list[Document]:
        return [each.document for each in self.overlay.labelled]

    @property
    def unlabelled(self) -> list[Document]:
        return [each for split in self.overlay.unlabelled.values() for each in split]

    def file_of(self, split: str) -> list[Document]:
        """That file's labelled documents with their corrections, and for train the new ones."""
        if split != "train" and split not in self.sources:
            raise TagloomError(
                tr(
                    "The corpus has no {split} file of its own. Leave out --split: the training "
                    "file holds the splits that were taken from it.",
                    split=split,
                )
            )
        new = self.overlay.new if split == "train" else []
        return [each.document for each in (*self.overlay.splits.get(split, ()), *new)]

    def label_of_last_run(self) -> Callable[[str], str]:
        """Today's name for a label that a saved model or the review list uses."""
        settings = self.project.part("corpus")
        then = (CorpusSettings.load(settings) if settings.is_file() else self.settings).label_map
        return lambda label: self.overlay.names.of(label, then)


def named_in_params(section: str) -> Naming:
    return lambda option: f"{as_key(option, section)} (params.yaml)"


def added_folder(project: Layout, settings: CorpusSettings) -> Path:
    """The default folder counts even if params.yaml lacks it, as a killed `add` may leave it."""
    named = settings.files.get("added")
    return project.root / named if named else project.added
