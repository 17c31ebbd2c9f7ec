"""Writes, for each stage, the hashes of just the source files that it imports.

Depending on all the source would rerun the encoder at every edit. Listing the files in dvc.yaml
would swell dvc.lock, which DVC parses and writes again after every stage.
"""

import ast
from functools import cache
from pathlib import Path

from stages._stage import run
from tagloom.files import atomic_folder, digest_of, write_json


def _file_of(module: str, root: Path) -> Path | None:
    package = module.partition(".")[0]
    path = root / ("src" if package == "tagloom" else "") / f"{module.replace('.', '/')}.py"
    return path if package in ("tagloom", "stages") and path.is_file() else None


@cache
def _imported_by(path: Path, root: Path) -> frozenset[Path]:
    modules = []
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return frozenset(file for module in modules if (file := _file_of(module, root)))


def fingerprint(script: str, root: Path) -> dict[str, str]:
    """The hash of a stage's script and of all of ours that it imports, at any depth."""
    waiting = {root / "stages" / f"{script}.py"}
    found: set[Path] = set()
    while waiting:
        found |= waiting
        waiting = {file for path in waiting for file in _imported_by(path, root)} - found
    return {path.relative_to(root).as_posix(): digest_of(path) for path in sorted(found)}


def main() -> None:
    with atomic_folder(Path("out/code")) as draft:
        for script in Path("stages").glob("[a-z]*.py"):
            write_json(draft / f"{script.stem}.json", fingerprint(script.stem, Path()))


if __name__ == "__main__":
    run(main)
