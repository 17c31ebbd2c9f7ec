"""What the encoder reads. It holds no labels, so relabelling cannot rerun the encoder."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from tagloom.core.files import atomic_text, read_json

SEPARATOR = -1

# A word of text, SEPARATOR, or the seed (0 or more) of a random input vector.
Word = str | int
Passage = tuple[Word, ...]


def content_key(content: object) -> str:
    """A name for any JSON value that is the same in every process and on every machine."""
    return hashlib.blake2b(json.dumps(content, sort_keys=True).encode(), digest_size=16).hexdigest()


def save_passages(path: Path, passages: Iterable[Passage]) -> None:
    distinct = sorted(set(passages) - {()}, key=content_key)
    with atomic_text(path) as stream:
        stream.write(json.dumps(distinct, ensure_ascii=False))


def load_passages(path: Path) -> list[Passage]:
    return [tuple(passage) for passage in read_json(path)]
