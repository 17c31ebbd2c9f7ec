"""A prepared corpus's folder, as the stages read it."""

from pathlib import Path

from tagloom.core.files import read_json
from tagloom.corpus.folds import NO_FOLD, as_fold
from tagloom.text.affixes import Affixes
from tagloom.text.document import Document
from tagloom.text.glossary import GLOSSARY_FILE, Terms
from tagloom.text.store import load_documents, load_splits


class Prepared:
    def __init__(self, folder: Path) -> None:
        info = read_json(folder / "info.json")
        self._folder = folder
        self.language: str = info["language"]
        self.labels: list[str] = info["labels"]
        self.layers: int = info["layers"]
        self.affixes = Affixes.of(info["affixes"])
        self.sizes: dict[str, dict[str, int]] = info["sizes"]

    def glossary(self) -> Terms:
        """Empty where the project has none."""
        return dict(read_json(self._folder / GLOSSARY_FILE))

    def split(self, name: str) -> list[Document]:
        return load_documents(self._folder / f"{name}.jsonl")

    def trained(self) -> list[Document]:
        """What a saved tagger learns from: train and, with `split.refit`, dev as the one fold."""
        if not (self._folder / "refit.jsonl").is_file():
            return self.split("train")
        return [*as_fold(self.split("train"), NO_FOLD), *self.split("refit")]

    def splits(self) -> dict[str, list[Document]]:
        return load_splits(self._folder)
