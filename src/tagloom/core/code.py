"""The code behind a result: a module, all of ours that it imports, and the libraries they use.

Stages, stored vectors and checkpoints are all named by this one hash.
"""

import ast
import hashlib
import json
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from tagloom.core.files import digest_of

_OURS = ("tagloom", "stages")
# Import names whose work is done by distributions of other names.
_DISTRIBUTIONS = {
    "ruamel": ("ruamel.yaml",),
    "sklearn": ("scikit-learn",),
    "sklearn_crfsuite": ("sklearn-crfsuite", "python-crfsuite"),
    "torchcrf": ("pytorch-crf",),
    "transformers": ("transformers", "tokenizers"),
}
# No result depends on their versions, so an upgrade of one reruns nothing.
_INERT = {
    "babel",
    "distributed",
    "filelock",
    "huggingface_hub",
    "packaging",
    "pydantic",
    "tqdm",
    "typer",
}


@cache
def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


def _file_of(module: str) -> Path | None:
    package, *inner = module.split(".")
    stem = _folder_of(package).joinpath(*inner)
    return next((f for f in (stem / "__init__.py", stem.with_suffix(".py")) if f.is_file()), None)


@cache
def _imported_by(path: Path) -> set[str]:
    """Late imports count too. `from a import b` gives a.b, which may or may not be a module."""
    names = set()
    for node in ast.walk(ast.parse(path.read_bytes(), path)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)}
    return names


def _walk(module: str) -> tuple[dict[str, Path], set[str]]:
    """Our files by name, and the other packages that they import."""
    files, libraries, waiting = {}, set(), {module}
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if package not in _OURS:
            libraries.add(package)
        elif name not in files and (path := _file_of(name)):
            files[name] = path
            waiting |= _imported_by(path)
    return files, libraries - sys.stdlib_module_names


@cache
def _versions(package: str) -> dict[str, str]:
    found = {}
    for name in _DISTRIBUTIONS.get(package, (package,)):
        with suppress(PackageNotFoundError):  # an extra that is not installed
            found[name] = version(name)
    return found


def code_record(module: str) -> dict[str, dict[str, str]]:
    """The hash of each source file, with the templates in folders beside one, and the version
    of each library that can change the module's results."""
    files, libraries = _walk(module)
    for name, path in list(files.items()):
        for each in path.parent.glob("[a-z]*/*") if name.count(".") > 1 else ():
            if each.is_file() and each.suffix != ".py":
                files[f"{name.rpartition('.')[0]}/{each.parent.name}/{each.name}"] = each
    versions = (each for package in libraries - _INERT for each in _versions(package).items())
    source = {name: digest_of(files[name]) for name in sorted(files)}
    return {"source": source, "libraries": dict(sorted(versions))}


@cache
def code_hash(module: str) -> str:
    return hashlib.sha256(json.dumps(code_record(module)).encode()).hexdigest()
