"""Reads the file or folder of a split, and keeps what was read for the next stage."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from tagloom.core.files import atomic_folder, read_json, write_json
from tagloom.corpus.added import read_added
from tagloom.corpus.settings import CorpusSettings
from tagloom.formats.containers.files import name_of
from tagloom.formats.containers.folders import entries_of, holds_splits, splits_in
from tagloom.formats.reading import Reading, Remarks
from tagloom.formats.registry import read_corpus, tell_unread
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document
from tagloom.text.store import load_documents, save_documents

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Source:
    """One split as its reader gave it. `remarks` are for now, and are not saved."""

    path: str
    format: str
    documents: list[Document]
    account: list[SpanEvent] = field(default_factory=list)
    remarks: Remarks = field(default_factory=Remarks, compare=False)

    @classmethod
    def read(cls, paths: Sequence[Path], settings: CorpusSettings) -> Self:
        corpus = read_corpus(paths, settings.read_options())
        name = ", ".join(name_of(path.as_posix()) for path in paths)
        return cls(name, corpus.format, corpus.documents, corpus.account, corpus.remarks)


def read_splits(paths: Mapping[str, Sequence[Path]], settings: CorpusSettings) -> dict[str, Source]:
    """A train folder may hold the other splits too. One that is named takes their place."""
    train, *others = paths["train"]
    inside = splits_in(train) if not others and holds_splits(train) else {}
    chosen = {
        **paths,
        **{s: found for s, found in inside.items() if s == "train" or s not in paths},
    }
    sources = {split: Source.read(found, settings) for split, found in chosen.items() if found}
    if inside:
        tell_outside_splits(train, inside, sources["train"].remarks)
    return sources


def tell_outside_splits(
    folder: Path, splits: Mapping[str, Sequence[Path]], remarks: Remarks
) -> None:
    taken = {path for paths in splits.values() for path in paths}
    tell_unread(
        (each for each in entries_of(folder) if each not in taken), Reading(remarks=remarks)
    )


def read_sources(settings: CorpusSettings, split: str) -> dict[str, Source]:
    """What one entry of `files` gives."""
    path = Path({str(name): each for name, each in settings.files.items()}[split])
    if split != "train":
        return {split: Source.read([path], settings)}
    return read_splits({name: [path] if name == split else [] for name in settings.files}, settings)


def save_sources(folder: Path, sources: Mapping[str, Source]) -> None:
    with atomic_folder(folder) as draft:
        described = {}
        for split, source in sources.items():
            save_documents(draft / f"{split}.jsonl", source.documents)
            account = [asdict(event) for event in source.account]
            described[split] = {"path": source.path, "format": source.format, "account": account}
        write_json(draft / "sources.json", {"version": FORMAT_VERSION, "splits": described})


def load_sources(folder: Path) -> dict[str, Source]:
    return {
        split: Source(
            each["path"],
            each["format"],
            load_documents(folder / f"{split}.jsonl"),
            [SpanEvent(**event) for event in each["account"]],
        )
        for split, each in read_json(folder / "sources.json")["splits"].items()
    }


def added_source(settings: CorpusSettings) -> Source:
    folder = settings.files.get("added")
    return Source(
        folder or "", "tagloom", read_added(Path(folder), settings.label_level) if folder else []
    )
