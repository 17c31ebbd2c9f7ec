"""The neural part of a saved model: its networks, and how views are made and voted on."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tagloom.core.files import read_json, write_json
from tagloom.models.augment.examples import PADS_FILE
from tagloom.models.neural.blueprint import (
    BLUEPRINT_FILE,
    MANIFEST_FILE,
    WEIGHTS_FILE,
    Manifest,
    network_folder,
)


def export_neural(
    trained: Sequence[Path], settings_folder: Path, destination: Path, weights: str = WEIGHTS_FILE
) -> dict[str, Any]:
    """Returns what the model card says of it."""
    parts = {part: read_json(settings_folder / f"{part}.json") for part in ("views", "vote")}
    run = read_json(trained[0] / BLUEPRINT_FILE)
    manifest = Manifest.of(run | parts | {"networks": len(trained)})
    write_json(destination / MANIFEST_FILE, manifest.model_dump(exclude={"scheme": {"as_b"}}))
    shutil.copyfile(trained[0] / PADS_FILE, destination / PADS_FILE)
    for number, source in enumerate(trained):
        network_folder(destination, number).mkdir()
        shutil.copyfile(source / weights, network_folder(destination, number) / WEIGHTS_FILE)
    return parts | {"train": run["train"], "encoder": run["encoder"]}
