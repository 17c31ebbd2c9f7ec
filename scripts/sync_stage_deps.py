"""Rewrites the code in each stage's `deps` to be just the files that the stage imports.

A wider list would rerun the encoder at every edit; a narrower one would serve stale results.
Run it from the checkout after changing an import: `python scripts/sync_stage_deps.py`.
"""

import ast
import io
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

ROOT = Path(__file__).resolve().parent.parent


def _file_of(module: str) -> Path | None:
    package = module.partition(".")[0]
    path = ROOT / ("src" if package == "tagloom" else "") / f"{module.replace('.', '/')}.py"
    return path if package in ("tagloom", "stages") and path.is_file() else None


def _imported_by(path: Path) -> set[Path]:
    modules = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return {file for file in map(_file_of, modules) if file}


def code_of(stage: dict[str, Any]) -> list[str]:
    """The stage's script and all of ours that it imports, at any depth."""
    script = re.findall(r"stages\.(\w+)", stage["cmd"])[0]
    waiting = {ROOT / "stages" / f"{script}.py"}
    found: set[Path] = set()
    while waiting:
        found |= waiting
        waiting = {file for path in waiting for file in _imported_by(path)} - found
    return sorted(path.relative_to(ROOT).as_posix() for path in found)


def synced_pipeline() -> str:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    pipeline = yaml.load(ROOT / "dvc.yaml")
    for entry in pipeline["stages"].values():
        stage = entry.get("do", entry)
        stage["deps"] = [dep for dep in stage["deps"] if not dep.endswith(".py")] + code_of(stage)
    text = io.StringIO()
    yaml.dump(pipeline, text)
    return text.getvalue()


if __name__ == "__main__":
    (ROOT / "dvc.yaml").write_text(synced_pipeline(), encoding="utf-8", newline="\n")
