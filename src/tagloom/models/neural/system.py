"""A variant as a system. Its learner gathers what the train and predict stages left."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tagloom.core.files import read_json, write_json
from tagloom.models.augment.examples import PADS_FILE
from tagloom.models.neural.blueprint import (
    BLUEPRINT_FILE,
    FINAL,
    MANIFEST_FILE,
    WEIGHTS_FILE,
    NeuralManifest,
    network_folder,
)
from tagloom.models.neural.settings import Variant
from tagloom.models.predictions import SentencePrediction
from tagloom.models.recorded import Recorded
from tagloom.models.systems import System
from tagloom.text.document import Document

BASELINE = "baseline"


def variant_system(
    folder: Path, name: str, variant: Variant, trained: Mapping[int, Path]
) -> System:
    """`trained` has each seed's folder. A run's settings list the seeds that vote in it."""
    seeds = sorted(trained)
    runs = {"all": seeds} if variant.vote.across_seeds else {str(seed): [seed] for seed in seeds}
    network = read_json(trained[seeds[0]] / FINAL / BLUEPRINT_FILE)
    settings = variant.model_dump(mode="json", exclude={"fine_tune"}) | {
        "encoder": network["encoder"]
    }
    return System(
        folder=folder,
        name=name,
        # Reused vectors are another method than the paper's, so the title always says so.
        title=f"{name} (reused vectors)" if variant.views.vectors == "reuse" else name,
        kind="neural",
        entry=("variants", name),
        against=None if name == BASELINE else BASELINE,
        runs=list(runs),
        settings={run: settings | {"seeds": own} for run, own in runs.items()},
        curves={str(seed): read_json(each / "curve.json") for seed, each in trained.items()},
    )


@dataclass(frozen=True)
class Voters:
    """Networks of one fit, with what they voted for."""

    networks: Sequence[Path]
    variant: Variant
    votes: Recorded

    @property
    def labels(self) -> Sequence[str]:
        return self.votes.labels

    def predict(self, documents: Sequence[Document]) -> Iterator[SentencePrediction]:
        return self.votes.predict(documents)

    def save(self, folder: Path) -> None:
        voting = self.variant.model_dump(mode="json", include={"views", "vote"})
        blueprint = read_json(self.networks[0] / BLUEPRINT_FILE)
        manifest = NeuralManifest.of(blueprint | voting | {"networks": len(self.networks)})
        write_json(folder / MANIFEST_FILE, manifest.model_dump(exclude={"scheme": {"as_b"}}))
        shutil.copyfile(self.networks[0] / PADS_FILE, folder / PADS_FILE)
        for number, source in enumerate(self.networks):
            network_folder(folder, number).mkdir()
            shutil.copyfile(source / WEIGHTS_FILE, network_folder(folder, number) / WEIGHTS_FILE)
