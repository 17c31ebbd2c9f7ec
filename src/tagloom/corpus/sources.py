"""Reads the file or folder of a split, and keeps what was read for the next stage."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.registry import read_corpus
from tagloom.corpus.model import Document
from tagloom.corpus.settings import CorpusSettings
from tagloom.corpus.store import load_documents, save_documents
from tagloom.errors import TagloomError
from tagloom.files import atomic_folder, read_json, write_json

FORMAT_VERSION = 1
_FLAG = re.compile(
    r"(?<![\w/-])(--(?:from|encoding|language|tag-column|tag-names|text-key|offsets))\b"
    r"(?: \(`\w+` in params.yaml\))?"
)
_SUBFOLDERS = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "development": "dev",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
}


@dataclass(frozen=True)
class Source:
    """One split as its reader gave it."""

    path: str
    format: str
    documents: list[Document]
    account: list[SpanEvent] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, settings: CorpusSettings) -> Self:
        corpus = read_corpus(path, settings.read_options())
        return cls(path.as_posix(), corpus.format, corpus.documents, corpus.account)


def reworded(error: TagloomError, name_of: Callable[[str], str]) -> TagloomError:
    """Readers name the flags of `tagloom convert`; other callers have other names for them."""
    return TagloomError(_FLAG.sub(lambda flag: name_of(flag[1]), str(error)))


def read_sources(settings: CorpusSettings, split: str) -> dict[str, Source]:
    """What one entry of `files` gives: a train folder may hold the other splits too."""
    files = {str(name): Path(path) for name, path in settings.files.items()}
    paths = (split == "train" and _split_folders(files[split])) or {split: files[split]}
    return {
        name: Source.read(path, settings)
        for name, path in paths.items()
        if name == split or name not in files
    }


def _split_folders(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    children = sorted(folder.iterdir()) if folder.is_dir() else []
    folders = [child for child in children if child.is_dir() and child.name[0] not in "._"]
    for child in folders:
        if (split := _SUBFOLDERS.get(child.name.lower())) and split not in found:
            found[split] = child
    if "train" not in found:
        return {}
    strays = [each for each in folders if each not in found.values()]
    if strays := strays + [each for each in children if each.suffix == ".ann"]:
        raise TagloomError(
            f"{folder} holds folders named for splits, and also {strays[0].name}, which belongs "
            "to none. Move it into one, or name each split's folder (corpus.files, or --dev "
            "and --test)."
        )
    return found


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
