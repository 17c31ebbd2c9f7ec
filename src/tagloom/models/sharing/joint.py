"""Joint labels: a pair of one label from each scheme, such as `PER|MISC`.

Restoring a corpus is a projection onto its side of the pair, so it cannot lose anything.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.text.document import Document
from tagloom.text.tags import OUTSIDE

Side = Literal["a", "b"]
SIDES: tuple[Side, Side] = ("a", "b")

_HALF = r"((?:[^\\|]|\\.)+)"
_NAME = re.compile(rf"{_HALF}\|{_HALF}", re.DOTALL)


def opposite(side: Side) -> Side:
    return "b" if side == "a" else "a"


def _escape(label: str | None) -> str:
    if label is None:
        return OUTSIDE
    return f"\\{label}" if label == OUTSIDE else label.replace("\\", "\\\\").replace("|", "\\|")


def _unescape(half: str) -> str | None:
    return None if half == OUTSIDE else re.sub(r"\\(.)", r"\1", half, flags=re.DOTALL)


def label_name(a: str | None, b: str | None) -> str:
    """None is written O. A backslash escapes `|`, itself, and a real label called O."""
    return f"{_escape(a)}|{_escape(b)}"


@lru_cache(maxsize=4096)
def parse_label(name: str) -> tuple[str | None, str | None]:
    """A's label and B's, with None for O."""
    match = _NAME.fullmatch(name)
    if match is None:
        raise ValueError(f"{name!r} is not a joint label")
    return _unescape(match[1]), _unescape(match[2])


def label_from(side: Side, own: str | None, other: str | None) -> str:
    """The joint label for a span of corpus `side`."""
    return label_name(own, other) if side == "a" else label_name(other, own)


def label_in(side: Side, name: str) -> str | None:
    """What a joint label means in one corpus's scheme."""
    return parse_label(name)[SIDES.index(side)]


def project(documents: Iterable[Document], side: Side) -> list[Document]:
    """Documents of the joint scheme, in one corpus's scheme."""
    return [
        replace(
            document,
            spans=tuple(
                replace(span, label=label)
                for span in document.spans or ()
                if (label := label_in(side, span.label)) is not None
            ),
        )
        for document in documents
    ]


def check_reversible(joint: Sequence[Document], original: Sequence[Document], side: Side) -> None:
    """Fail unless projection gives back every original document exactly.

    Relations are learned apart from any tagger, so joint corpora need not hold them.
    """
    if len(joint) != len(original):
        problem = tr(
            "it has {count} documents, not {expected}", count=len(joint), expected=len(original)
        )
    else:
        pairs = zip(project(joint, side), original, strict=True)
        changed = (g for r, g in pairs if replace(r, relations=None) != replace(g, relations=None))
        wrong = next(changed, None)
        if wrong is None:
            return
        problem = tr(
            "document {id!r} ({file}, line {line}) differs",
            id=wrong.id,
            file=wrong.file,
            line=wrong.line,
        )
    raise TagloomError(
        tr(
            "Corpus {side} cannot be restored from its joint form: {problem}. Run `dvc repro -f`; "
            "if this stays, it is a fault in Tagloom, so please report it.",
            side=side.upper(),
            problem=problem,
        )
    )
