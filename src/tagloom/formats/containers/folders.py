"""The files in a folder, and the splits that their names stand for."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, name_of

PARTS_SUFFIX = ".parts"  # of a folder whose entries are each a corpus, in any format
STANDOFF_SUFFIXES = (".ann", ".a1", ".a2")  # brat's, and those of the BioNLP shared tasks
_RESUME_SUFFIX = ".tagloom-resume"
_SPLIT_OF_WORD = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation", "testa"), "dev"),
    **dict.fromkeys(("test", "testb"), "test"),
}
_SHARD = re.compile(r"-\d+-of-\d+(-[0-9a-f]+)?")


def entries_of(folder: Path) -> list[Path]:
    """In name order, without hidden ones such as macOS's `._` companions."""
    return sorted(
        path
        for path in folder.iterdir()
        if not path.name.startswith((".", "~$", "__MACOSX"))
        and not path.name.endswith(_RESUME_SUFFIX)
    )


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link back up holds nothing new
        return
    for path in entries_of(folder):
        if path.is_file():
            yield path
        elif path.is_dir():
            yield from _walk(path, above | {real})
        elif not path.exists():
            raise bad_input(path, 0, tr("this link leads nowhere. Mend it or remove it."))


def files_under(folder: Path, *suffixes: str) -> list[Path]:
    """At any depth, and through links. With no `suffixes`, every file."""
    files = _walk(folder, frozenset())
    return [path for path in files if not suffixes or path.suffix.lower() in suffixes]


def name_in(folder: Path, path: Path) -> str:
    return name_of(path.relative_to(folder).as_posix())


def brat_pair(path: Path) -> list[Path]:
    """Those of the text and its standoff files, with this file's name, that exist."""
    spellings = (
        [path.with_suffix(s), path.with_suffix(s.upper())] for s in (".txt", *STANDOFF_SUFFIXES)
    )
    return [found for each in spellings if (found := next(filter(Path.exists, each), None))]


def by_split(paths: Iterable[Path]) -> dict[str, list[Path]]:
    """Those of the paths whose name holds a split's name as a word."""
    named: dict[str, list[Path]] = {}
    for path in paths:
        words = re.split(r"[^a-z]+", path.name.lower())
        for split in sorted({_SPLIT_OF_WORD[word] for word in words if word in _SPLIT_OF_WORD}):
            named.setdefault(split, []).append(path)
    return named


def _named_splits(path: Path) -> dict[str, list[Path]]:
    if not path.is_dir() or path.suffix == PARTS_SUFFIX:
        return {}
    entries = entries_of(path)
    if any(entry.suffix.lower() in STANDOFF_SUFFIXES for entry in entries):  # brat's names are ids
        entries = [entry for entry in entries if entry.name.lower() in _SPLIT_OF_WORD]
    named = by_split(entries)
    return named if "train" in named else {}


def holds_splits(path: Path) -> bool:
    """Whether a folder is laid out by split, and does not merely hold some train-N files."""
    named = _named_splits(path)
    return len(named) > 1 or any(
        each.name in ("train", "training") for each in named.get("train", ())
    )


def splits_in(path: Path) -> dict[str, list[Path]]:
    """A folder's train, dev and test where its entries are so named; else the path is train.

    A split has several files only where they are numbered shards.
    """
    if not (named := _named_splits(path)):
        return {"train": [path]}
    advice = tr("Name each split's file or folder, or keep only one train, dev and test there.")
    for split, candidates in named.items():
        if len({_SHARD.sub("", each.name) for each in candidates}) > 1:
            first, second = (name_of(each.name) for each in candidates[:2])
            raise bad_input(
                path,
                0,
                tr(
                    "{first} and {second} could both be the {split} split. {advice}",
                    first=first,
                    second=second,
                    split=split,
                    advice=advice,
                ),
            )
    taken = [each for candidates in named.values() for each in candidates]
    if len(set(taken)) < len(taken):
        raise bad_input(path, 0, tr("one entry is named for two splits. {advice}", advice=advice))
    for entry in entries_of(path):
        is_corpus = entry.suffix.lower() in STANDOFF_SUFFIXES or (
            entry.is_dir() and entry.name[0] != "_"
        )
        if is_corpus and entry not in taken:
            raise bad_input(
                path,
                0,
                tr(
                    "{name} is named for no split. {advice}",
                    name=name_of(entry.name),
                    advice=advice,
                ),
            )
    return named
