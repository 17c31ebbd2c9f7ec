"""Writes, for each stage, the hashes of just the source files that it imports.

Depending on all the source would rerun the encoder at every edit. Listing the files in dvc.yaml
would swell dvc.lock, which DVC parses and writes again after every stage.
"""

import ast
import hashlib
from functools import cache
from pathlib import Path

from stages._stage import run
from tagloom.files import atomic_folder, write_json


def _file_of(module: str, root: Path) -> Path | None:
    package = module.partition(".")[0]
    path = root / ("src" if package == "tagloom" else "") / f"{module.replace('.', '/')}.py"
    return path if package in ("tagloom", "stages") and path.is_file() else None


@cache
def _modules_named_in(source: bytes, name: str) -> list[str]:
    modules = []
    for node in ast.walk(ast.parse(source, name)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return modules


def fingerprint(script: str, root: Path) -> dict[str, str]:
    """The hash of a stage's script and of all of ours that it imports, at any depth."""
    waiting = {root / "stages" / f"{script}.py"}
    hashes: dict[Path, str] = {}
    while waiting:
        path = waiting.pop()
        source = path.read_bytes()
        hashes[path] = hashlib.sha256(source).hexdigest()
        files = (_file_of(module, root) for module in _modules_named_in(source, str(path)))
        waiting |= {file for file in files if file and file not in hashes}
    return {path.relative_to(root).as_posix(): hashes[path] for path in sorted(hashes)}


def main() -> None:
    with atomic_folder(Path("out/code")) as draft:
        for script in Path("stages").glob("[a-z]*.py"):
            write_json(draft / f"{script.stem}.json", fingerprint(script.stem, Path()))


if __name__ == "__main__":
    run(main)
