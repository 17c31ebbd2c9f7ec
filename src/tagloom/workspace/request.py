"""What a user asks `init` for, and the check of their files before anything is written."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from tagloom.corpus.model import SPLITS, labels_of
from tagloom.corpus.settings import CorpusSettings, language_code
from tagloom.corpus.sources import Source
from tagloom.errors import TagloomError

_SPLIT_OF_WORD = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation", "testa"), "dev"),
    **dict.fromkeys(("test", "testb"), "test"),
}


@dataclass(frozen=True)
class Request:
    train: Path | None = None
    dev: Path | None = None
    test: Path | None = None
    other: Path | None = None
    language: str | None = None
    encoding: str | None = None
    encoder: str | None = None
    # How to read the user's own corpus, where its content leaves that open: keys of `corpus`.
    layout: Mapping[str, object] = field(default_factory=dict)

    @property
    def wants_japanese(self) -> bool:
        return self.language is not None and language_code(self.language) == "ja"

    def reading(self, section: str) -> dict[str, object]:
        """The keys that the user chose for a corpus's section of params.yaml."""
        keys: dict[str, object] = {"language": self.language, "encoding": self.encoding}
        if section == "corpus":
            keys |= self.layout
        return {key: value for key, value in keys.items() if value is not None}


@dataclass(frozen=True)
class CorpusFile:
    section: str  # of params.yaml
    split: str
    path: Path
    description: str


def checked_corpora(request: Request, root: Path) -> list[CorpusFile]:
    """Every file or folder that the request names, each read once to find trouble now."""
    settings = {section: _settings(request, section) for section in ("corpus", "other")}
    paths = {"corpus": {}, "other": _splits_in(request.other) if request.other else {}}
    if request.train is not None:
        given = {"dev": request.dev, "test": request.test}
        paths["corpus"] = _splits_in(request.train) | {k: v for k, v in given.items() if v}
    elif request.dev or request.test or request.layout:
        raise TagloomError("These options describe a corpus of your own. Name it with --train.")
    elif settings["corpus"].language not in ("auto", "en", "ja"):
        raise TagloomError(
            f"There is no sample in {request.language!r}, only in en and ja. "
            "Give your corpus with --train."
        )
    return [
        CorpusFile(section, split, splits[split], _describe(splits[split], settings[section], root))
        for section, splits in paths.items()
        for split in SPLITS
        if split in splits
    ]


def _settings(request: Request, section: str) -> CorpusSettings:
    try:
        return CorpusSettings.model_validate(request.reading(section))
    except ValidationError as error:
        first = error.errors()[0]
        flags = (f"--{key}: ".replace("_", "-") for key in first["loc"][:1])
        problem = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise TagloomError(f"{''.join(flags).replace('--format', '--from')}{problem}.") from None


def _splits_in(path: Path) -> dict[str, Path]:
    """A folder's train, dev and test where its entries are so named; else the path is train."""
    entries = sorted(path.iterdir()) if path.is_dir() else []
    entries = [entry for entry in entries if not entry.name.startswith((".", "__"))]
    named: dict[str, list[Path]] = {}
    for entry in entries:
        words = re.split(r"[^a-z]+", entry.name.lower())
        for split in {_SPLIT_OF_WORD[word] for word in words if word in _SPLIT_OF_WORD}:
            named.setdefault(split, []).append(entry)
    if "train" not in named or any(entry.suffix == ".ann" for entry in entries):
        return {"train": path}
    advice = "Name each split's file or folder, or keep only one train, dev and test there."
    for split, candidates in named.items():
        if len(candidates) > 1:
            names = " and ".join(each.name for each in candidates[:2])
            raise TagloomError(f"{path}: {names} could both be the {split} split. {advice}")
    splits = {split: candidates[0] for split, candidates in named.items()}
    if len(set(splits.values())) < len(splits):
        raise TagloomError(f"{path}: one entry is named for two splits. {advice}")
    if strays := [each for each in entries if each.is_dir() and each not in splits.values()]:
        raise TagloomError(f"{path}: the folder {strays[0].name} is named for no split. {advice}")
    return splits


def _describe(path: Path, settings: CorpusSettings, root: Path) -> str:
    if not path.exists():
        raise TagloomError(f"{path} does not exist. Check the path.")
    if not path.is_file() and not path.is_dir():
        raise TagloomError(f"{path} is not a file or a folder. Save the corpus to one first.")
    if root.resolve().is_relative_to(path.resolve()):
        raise TagloomError(f"The project would lie inside the corpus {path}. Put it elsewhere.")
    source = Source.read(path, settings)
    spans = sum(len(document.spans or ()) for document in source.documents)
    if not spans:
        raise TagloomError(
            f"{path} has no labelled spans (it was read as {source.format}). "
            "Export the corpus with its labels; `tagloom check` shows what Tagloom finds in it."
        )
    labels = len(labels_of(source.documents))
    return f"{source.format}: {len(source.documents):,} documents, {spans:,} spans, {labels} labels"
