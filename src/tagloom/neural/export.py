"""The neural part of a saved model: its networks, and how views are made and voted on."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tagloom.augment.examples import PADS_FILE
from tagloom.augment.settings import ViewSettings, VoteSettings
from tagloom.files import read_json, write_json
from tagloom.neural.blueprint import BLUEPRINT_FILE, WEIGHTS_FILE, load_blueprint
from tagloom.settings import Settings

MANIFEST_FILE = "neural.json"
FORMAT_VERSION = 1


class Manifest(Settings):
    version: int
    networks: int
    views: ViewSettings
    vote: VoteSettings


def network_folder(model: Path, number: int) -> Path:
    return model / f"network-{number + 1}"


def export_neural(
    trained: Sequence[Path], settings_folder: Path, destination: Path
) -> dict[str, Any]:
    """Returns what the model card says of it."""
    parts = {part: read_json(settings_folder / f"{part}.json") for part in ("views", "vote")}
    manifest = Manifest(version=FORMAT_VERSION, networks=len(trained), **parts)
    write_json(destination / MANIFEST_FILE, manifest.model_dump())
    shutil.copyfile(trained[0] / PADS_FILE, destination / PADS_FILE)
    for number, source in enumerate(trained):
        network_folder(destination, number).mkdir()
        for name in (BLUEPRINT_FILE, WEIGHTS_FILE):
            shutil.copyfile(source / name, network_folder(destination, number) / name)
    blueprint = load_blueprint(trained[0])
    encoder = blueprint.encoder.settings.model_dump(exclude={"by_language"})
    return parts | {
        "train": blueprint.train.model_dump(),
        "encoder": encoder | {"sha256": blueprint.encoder.sha256},
    }
