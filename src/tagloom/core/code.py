"""The code behind a result: a module, all of ours that it imports, and the libraries they use.

Stages, stored vectors and checkpoints are all named by this one hash. It is blind to wording,
which has a hash of its own for the stages that write words for people.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from tagloom.core.errors import TagloomError
from tagloom.core.files import digest_of, read_json
from tagloom.core.layout import Layout
from tagloom.core.outline import outline_of
from tagloom.core.translation import CATALOGUES, in_locale, tr

CodeRecord = dict[str, dict[str, str]]

_OURS = ("tagloom", "stages")
_WORDING = "tagloom.core.wording"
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
    "platformdirs",
    "pydantic",
    "tqdm",
    "typer",
}


@cache
def _modules_of(package: str) -> dict[str, str]:
    """The file of each module in one of our packages."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    top, found = Path(spec.origin).parent, {}
    for folder, _, names in os.walk(top):
        parts = Path(folder).relative_to(top.parent).parts
        for stem in (name.removesuffix(".py") for name in names if name.endswith(".py")):
            module = ".".join([*parts, stem]).removesuffix(".__init__")
            found[module] = f"{folder}{os.sep}{stem}.py"
    return found


def _walk(*modules: str) -> tuple[dict[str, Path], set[str]]:
    """Our files by name, and the other packages that they import, late imports included."""
    files, libraries, waiting = {}, set(), set(modules)
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if package not in _OURS:
            libraries.add(package)
        elif name not in files and name != _WORDING and name in _modules_of(package):
            files[name] = Path(_modules_of(package)[name])
            waiting.update(outline_of(files[name]).imports)
    return dict(sorted(files.items())), libraries - sys.stdlib_module_names


@cache
def _versions(package: str) -> dict[str, str]:
    found = {}
    for name in _DISTRIBUTIONS.get(package, (package,)):
        with suppress(PackageNotFoundError):  # an extra that is not installed
            found[name] = version(name)
    return found


@cache
def _templates_beside(folder: Path) -> dict[str, str]:
    """The digest of each file in the subfolders that hold neither code nor translations."""
    inner = (each for each in folder.glob("[a-z]*/") if not (each / "__init__.py").exists())
    files = (file for each in inner if each != CATALOGUES for file in each.glob("[!.]*.*"))
    return {file.relative_to(folder.parent).as_posix(): digest_of(file) for file in files}


def _hash_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def code_record(module: str) -> CodeRecord:
    """The hash of each source file's logic and of the templates beside it, and the version of
    each library that can change the module's results."""
    files, libraries = _walk(module)
    source = {name: outline_of(path).logic for name, path in files.items()}
    for folder in {path.parent for path in files.values()}:
        source |= _templates_beside(folder)
    versions = (each for package in libraries - _INERT for each in _versions(package).items())
    return {"source": dict(sorted(source.items())), "libraries": dict(sorted(versions))}


@cache
def code_hash(module: str) -> str:
    return _hash_of(code_record(module))


def wording_hash(modules: Iterable[str]) -> str:
    """Of all that `code_record` leaves out and that these modules can say."""
    files, _ = _walk(*modules)
    in_calls = [text for path in files.values() for text in outline_of(path).wording]
    return _hash_of([outline_of(Path(_modules_of("tagloom")[_WORDING])).logic, *in_calls])


def in_recorded_locale(project: Layout) -> AbstractContextManager[None]:
    """Words a stage's files in the language that `fingerprint` recorded, which DVC goes by."""
    return in_locale(read_json(project.locale)["locale"])


def checked_code(project: Layout, stage: str) -> CodeRecord:
    """The stage's record, which must be the one that `fingerprint` wrote."""
    code = code_record(f"stages.{stage}")
    if stage != "fingerprint" and code != read_json(project.code / f"{stage}.json"):
        raise TagloomError(
            tr(
                "Tagloom or a library has changed since the `fingerprint` stage ran, and one run "
                "must not mix two versions. Run again; in the checkout, first `dvc repro -f "
                "fingerprint`."
            )
        )
    return code
