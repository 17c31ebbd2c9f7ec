"""A prepared corpus's folder: its documents, and the rounds that taggers go through."""

from functools import cached_property
from pathlib import Path
from typing import Any

from tagloom.core.files import atomic_folder, read_json, write_json
from tagloom.corpus.resampling import Fit, Resampling
from tagloom.text.affixes import Affixes
from tagloom.text.document import Document
from tagloom.text.glossary import GLOSSARY_FILE, Terms
from tagloom.text.store import load_documents, save_documents

_INFO, _ROUNDS = "info.json", "rounds.json"


def save_prepared(
    folder: Path, info: dict[str, Any], resampling: Resampling, glossary: Terms
) -> None:
    name = resampling.held_out_name
    splits = {"train": resampling.train, name: resampling.held_out, "test": resampling.test}
    fits = {
        fit.name: {"learns": [d.id for d in fit.learns], "predicts": [d.id for d in fit.predicts]}
        for fit in resampling.fits
    }
    names = {"rounds": [each.name for each in resampling.rounds], "final": resampling.final.name}
    with atomic_folder(folder) as draft:
        for split, documents in splits.items():
            save_documents(draft / f"{split}.jsonl", documents)
        write_json(draft / _ROUNDS, {"held_out": name, **names, "fits": fits})
        write_json(draft / _INFO, info)
        write_json(draft / GLOSSARY_FILE, glossary)


class Prepared:
    def __init__(self, folder: Path) -> None:
        info = read_json(folder / _INFO)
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

    @cached_property
    def resampling(self) -> Resampling:
        stored = read_json(self._folder / _ROUNDS)
        train, held_out, test = map(self.split, ("train", stored["held_out"], "test"))
        learned, predicted = ({each.id: each for each in split} for split in (train, held_out))
        fits = {
            name: Fit(
                name,
                [learned[id] for id in fit["learns"]],
                [predicted[id] for id in fit["predicts"]],
            )
            for name, fit in stored["fits"].items()
        }
        rounds = [fits[name] for name in stored["rounds"]]
        return Resampling(train, held_out, test, rounds, fits[stored["final"]], stored["held_out"])
