"""A source file's logic, wording and imports, told apart by its syntax tree."""

import ast
import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from tagloom.core.errors import TagloomError
from tagloom.core.files import digest_of, read_json, write_json

_TRANSLATING = ("tr", "trn", "marked")
# A later Python adds fields, which are empty in code that an earlier one can run.
_EMPTY: tuple[object, ...] = (None, [])


class Outline(NamedTuple):
    logic: str  # a hash that ignores wording, comments, docstrings and formatting
    wording: list[str]
    imports: list[str]  # `from a import b` gives a and a.b, which may or may not be a module


def _is_text(node: object) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _parsed(path: Path) -> Outline:
    wording: list[str] = []
    imports: list[str] = []

    def spelt(node: object) -> str:
        """Unlike `ast.dump`, it is the same in each version of Python."""
        if isinstance(node, list):
            code = (x for x in node if not (isinstance(x, ast.Expr) and _is_text(x.value)))
            return f"[{','.join(map(spelt, code))}]"
        if not isinstance(node, ast.AST):
            return ascii(node)
        if isinstance(node, ast.Constant):
            return ascii(node.value)
        if isinstance(node, ast.Import):
            imports.extend(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imports.extend([str(node.module), *(f"{node.module}.{x.name}" for x in node.names)])
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in _TRANSLATING:
            wording.extend(ast.literal_eval(each) for each in node.args if _is_text(each))
            node.args = [ast.Constant("") if _is_text(each) else each for each in node.args]
        fields = (f"{name}={spelt(x)}" for name, x in ast.iter_fields(node) if x not in _EMPTY)
        return f"{type(node).__name__}({','.join(fields)})"

    logic = spelt(ast.parse(path.read_bytes(), path))
    return Outline(hashlib.sha256(logic.encode()).hexdigest(), wording, imports)


@cache
def _kept_outlines() -> Path:
    """Each version of this module has its own folder, since it may outline a file differently."""
    return user_cache_path("tagloom", appauthor=False) / "outlines" / digest_of(Path(__file__))[:16]


@cache
def outline_of(path: Path) -> Outline:
    """Parsing takes longer than many stages do, so each outline is kept under its file's digest."""
    kept = _kept_outlines() / f"{digest_of(path)}.json"
    with suppress(OSError, ValueError, TypeError):
        return Outline(*read_json(kept))
    outline = _parsed(path)
    with suppress(OSError, TagloomError):  # Without a cache, a run is only slower.
        write_json(kept, outline)
    return outline
