"""Train and run span taggers on small corpora."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tagloom.core.errors import TagloomError
    from tagloom.tagging.tagger import Link, TaggedDocument, Tagger
    from tagloom.text.document import Span

__all__ = ["Link", "Span", "TaggedDocument", "Tagger", "TagloomError"]

# Loaded on first use, because every command and stage imports this package.
_HOMES = {
    "Link": "tagloom.tagging.tagger",
    "TaggedDocument": "tagloom.tagging.tagger",
    "Span": "tagloom.text.document",
    "Tagger": "tagloom.tagging.tagger",
    "TagloomError": "tagloom.core.errors",
}

if not TYPE_CHECKING:  # so that a type checker still catches a misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'tagloom' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
