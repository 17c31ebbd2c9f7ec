"""What dvc.lock and DVC's run cache say that each stage read and wrote."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError


class LockedPath(BaseModel):
    path: str
    md5: str = Field(pattern=r"^[0-9a-f]{32}(\.dir)?$")
    size: int


class LockedStage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cmd: str | list[str]
    params: dict[str, dict[str, object]] = {}
    deps: list[LockedPath] = []
    outs: list[LockedPath] = []


class _Lock(BaseModel):
    version: Literal["2.0"] = Field(alias="schema")
    stages: dict[str, LockedStage]


def locked_stages(path: Path) -> dict[str, LockedStage]:
    """Of a lock, or of one run in the cache. Empty if the file is absent or torn."""
    try:
        text = path.read_text(encoding="utf-8")
        stored = YAML(typ="safe").load(text) if text.endswith("\n") else None
        if path.suffix == ".lock":
            return _Lock.model_validate(stored).stages
        return {path.name: LockedStage.model_validate(stored)}
    except (OSError, ValueError, YAMLError):
        return {}
