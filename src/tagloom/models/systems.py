"""A system: any trained tagger with its predictions, in the one folder shape that all share.

system.json                     a `System`
runs/RUN/tagger/                the final fit, which a saved model holds
runs/RUN/first-round/           the first round's tagger, where that is another fit
runs/RUN/dev.*, cv.*, test.*    predictions, as `save_predictions` writes them
runs/RUN/details/               an `Evidence`, where the tagger learned relations or attributes
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from tagloom.core.files import read_json, write_json
from tagloom.core.messages import Message
from tagloom.corpus.resampling import Resampling

DESCRIPTION = "system.json"
ONLY_RUN = "1"
_LISTED = "listed.json"


class System(BaseModel):
    folder: Path
    name: str  # unique in a project
    title: str  # as people see it
    kind: str  # a key of `KINDS`
    entry: tuple[str, ...]  # its place in reports/summary.json. The first key is its family
    # A candidate may be saved as a model, a challenger only if it is clearly the best,
    # and a reference never. A student is saved only as the model of its own kind.
    role: Literal["candidate", "challenger", "reference", "student"] = "candidate"
    corpus: Literal["a", "b"] = "a"  # on which it is scored
    first_round_only: bool = False  # it is fitted once, and scored on that round's documents
    against: str | None = None  # the system that its verdict compares it with
    mcnemar_against: str | None = None
    runs: list[str] = [ONLY_RUN]
    settings: dict[str, dict[str, Any]] = {}  # by run, for its description and the model card
    curves: dict[str, list[dict[str, int | float]]] = {}  # of learning, by seed
    unusable: Message | None = None  # why it cannot tag new text

    def tagger(self, run: str = ONLY_RUN) -> Path:
        return self.folder / "runs" / run / "tagger"

    def first_round_tagger(self, run: str = ONLY_RUN) -> Path:
        return self.predictions(run) / "first-round"

    def tested_tagger(self, run: str, plan: Resampling) -> Path:
        """One that never saw the text which the first round predicts."""
        return self.tagger(run) if plan.rounds[0] is plan.final else self.first_round_tagger(run)

    def predictions(self, run: str = ONLY_RUN) -> Path:
        return self.folder / "runs" / run

    def evidence(self, run: str = ONLY_RUN) -> Path:
        """For details, where its tagger learned any."""
        return self.predictions(run) / "details"

    def own_rounds(self, plan: Resampling) -> Resampling:
        """As much of its corpus's resampling as it goes through."""
        return plan.first_round_only() if self.first_round_only else plan

    @property
    def may_be_saved(self) -> bool:
        return self.role != "reference" and self.corpus == "a"

    @property
    def is_candidate(self) -> bool:
        """Whether it learned the user's own labels in the usual way, and so may speak on them."""
        return self.role == "candidate" and self.corpus == "a"

    def save(self) -> None:
        write_json(self.folder / DESCRIPTION, self.model_dump(mode="json", exclude={"folder"}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(folder=folder, **read_json(folder / DESCRIPTION))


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
