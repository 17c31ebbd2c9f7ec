"""A system: any trained tagger with its predictions, in the one folder shape that all share.

system.json                 a `System`
runs/RUN/tagger/            what a saved model holds
runs/RUN/apart/             with folds: the same, from all but one fold
runs/RUN/dev.*, test.*      predictions, as `save_predictions` writes them
folds/RUN/train.*           the same for the training split, out of fold; optional
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from tagloom.core.files import read_json, write_json
from tagloom.core.messages import Message

DESCRIPTION = "system.json"
ONLY_RUN = "1"
_LISTED = "listed.json"


class System(BaseModel):
    folder: Path
    name: str  # unique in a project
    title: str  # as people see it
    kind: str  # a key of `KINDS`
    about: list[Message]  # worded by its kind
    entry: tuple[str, ...]  # its place in reports/summary.json. The first key is its family
    # A candidate may be saved as a model, a challenger only if it is clearly the best on dev,
    # and a reference never. A student is saved only as the model of its own kind.
    role: Literal["candidate", "challenger", "reference", "student"] = "candidate"
    corpus: Literal["a", "b"] = "a"  # on which it is scored
    fold: int | None = None  # if it is scored on this fold alone
    against: str | None = None  # the system that its verdict compares it with
    mcnemar_against: str | None = None
    runs: list[str] = [ONLY_RUN]
    settings: dict[str, dict[str, Any]] = {}  # by run, for the model card
    curves: dict[str, list[dict[str, int | float]]] = {}  # of learning, by seed
    unusable: Message | None = None  # why it cannot tag new text

    def tagger(self, run: str = ONLY_RUN) -> Path:
        return self.folder / "runs" / run / "tagger"

    def apart(self, run: str = ONLY_RUN) -> Path:
        return self.folder / "runs" / run / "apart"

    def predictions(self, split: str, run: str = ONLY_RUN) -> Path:
        return predictions_in(self.folder, split, run)

    def has(self, split: str) -> bool:
        return (self.predictions(split, self.runs[0]) / f"{split}.jsonl").is_file()

    def save(self) -> None:
        write_json(self.folder / DESCRIPTION, self.model_dump(mode="json", exclude={"folder"}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(folder=folder, **read_json(folder / DESCRIPTION))


def folds_in(system: Path) -> Path:
    return system / "folds"


def predictions_in(system: Path, split: str, run: str = ONLY_RUN) -> Path:
    return (folds_in(system) if split == "train" else system / "runs") / run


def list_systems(folder: Path, names: Sequence[str]) -> None:
    """Say which systems in a folder count. A dropped variant's outputs stay on disk."""
    write_json(folder / _LISTED, list(names))


def find_systems(*folders: Path) -> Iterator[System]:
    """At any depth, the listed ones first."""
    for folder in folders:
        if (folder / DESCRIPTION).is_file():
            yield System.load(folder)
        elif (folder / _LISTED).is_file():
            yield from (System.load(folder / name) for name in read_json(folder / _LISTED))
        else:
            inner = sorted(
                folder.glob("*/"), key=lambda each: (not (each / _LISTED).exists(), each)
            )
            yield from find_systems(*inner)
