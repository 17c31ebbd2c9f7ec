"""Opens a tagged file as an archive, with its glossary and its sheet of groups."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tagloom.answers.groups.rules import Entry
from tagloom.answers.groups.sheet import GroupSheet
from tagloom.answers.index.store import opened_index
from tagloom.answers.query.archive import Archive
from tagloom.formats.containers.files import name_of
from tagloom.formats.options import ReadOptions
from tagloom.tagging.receipt import Receipt


@dataclass(frozen=True)
class Source:
    tagged: Path
    sheet: GroupSheet
    options: ReadOptions = field(default_factory=ReadOptions)
    glossary: list[Entry] = field(default_factory=list)
    receipt: Receipt | None = None  # of a model that the user named

    @classmethod
    def plain(cls, tagged: Path) -> "Source":
        return cls(tagged, GroupSheet.beside(tagged, None))

    @contextmanager
    def opened(self) -> Iterator[Archive]:
        entries = self.sheet.entries()
        with opened_index(self.tagged, self.options, self.receipt) as index:
            name = name_of(self.tagged.resolve().name)
            archive = Archive(index, name, self.sheet.path)
            archive.regroup(entries, self.glossary)
            yield archive
