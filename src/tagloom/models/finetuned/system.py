"""A fine-tuned variant as a system. Each seed is trained as one, and they are then put together."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from tagloom.core.files import atomic_folder
from tagloom.encoders.record import EncoderRecord
from tagloom.models.crf.system import NAME as CRF
from tagloom.models.finetuned.settings import FineTuneSettings
from tagloom.models.systems import System


def system_of_seed(
    folder: Path,
    name: str,
    seed: int,
    encoder: EncoderRecord,
    settings: FineTuneSettings,
    has_glossary: bool,
) -> System:
    about = {"encoder": encoder.model_dump(), "fine_tune": settings.model_dump()}
    return System(
        folder=folder,
        name=name,
        title=name,
        kind="fine-tuned",
        entry=("variants", name),
        against=CRF,
        runs=[str(seed)],
        settings={str(seed): about | {"glossary": has_glossary, "seeds": [seed]}},
    )


def join_seeds(trained: Sequence[Path], folder: Path) -> None:
    systems = list(map(System.load, trained))
    settings = {run: about for each in systems for run, about in each.settings.items()}
    with atomic_folder(folder) as draft:
        joined = systems[0].model_copy(
            update={"folder": draft, "runs": list(settings), "settings": settings}
        )
        for system, run in zip(systems, joined.runs, strict=True):
            copy = joined.predictions(run)
            shutil.copytree(system.predictions(run), copy, copy_function=shutil.copyfile)
        joined.save()
