"""Sentences with a distribution over the tags of each word: the teacher's, or the gold one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from tagloom.core.files import read_json, write_json
from tagloom.text.document import Document, sentences_of
from tagloom.text.reading import leans_on_case
from tagloom.text.tags import spans_to_tags
from tagloom.text.words import in_layer, word_spans_of

GOLD_TO_TAUGHT, MOST_GOLD_COPIES = 0.3, 8
LOWERED_ONE_IN = 3


@dataclass(frozen=True, slots=True)
class Lesson:
    words: tuple[str, ...]
    targets: NDArray[np.float16]  # (words, layers, tags)

    def __len__(self) -> int:
        return len(self.words)


def gold_lessons(documents: Sequence[Document], tags: Sequence[str], layers: int) -> list[Lesson]:
    by_layer = [word_spans_of(in_layer(documents, depth)) for depth in range(layers)]
    certain, numbers = np.eye(len(tags), dtype=np.float16), {t: n for n, t in enumerate(tags)}
    lessons = []
    for sentence, *spans in zip(sentences_of(documents), *by_layer, strict=True):
        named = [[numbers[tag] for tag in spans_to_tags(each, len(sentence))] for each in spans]
        lessons.append(Lesson(sentence.words, certain[np.array(named).T]))
    return lessons


def mixed(gold: Sequence[Lesson], taught: Sequence[Lesson]) -> list[Lesson]:
    """With gold repeated, so that the teacher's slips do not drown it, and with some copies in
    lower case, which is how text in capitals is read."""
    copies = round(GOLD_TO_TAUGHT * word_count(taught) / max(1, word_count(gold)))
    lessons = [*[*gold] * min(MOST_GOLD_COPIES, max(1, copies)), *taught]
    cased = [each for each in lessons if leans_on_case(each.words)][::LOWERED_ONE_IN]
    return [*lessons, *(Lesson(tuple(map(str.lower, e.words)), e.targets) for e in cased)]


def word_count(lessons: Iterable[Lesson]) -> int:
    return sum(map(len, lessons))


def save_lessons(path: Path, lessons: Sequence[Lesson]) -> None:
    write_json(path.with_suffix(".json"), ["\n".join(map(_on_one_line, e.words)) for e in lessons])
    targets = np.concatenate([each.targets for each in lessons]) if lessons else np.empty(0)
    path.with_suffix(".safetensors").write_bytes(save({"targets": targets}))


def _on_one_line(word: str) -> str:
    return word.replace("\n", " ").encode("utf-8", "replace").decode()


def load_lessons(path: Path) -> list[Lesson]:
    sentences = [tuple(each.split("\n")) for each in read_json(path.with_suffix(".json"))]
    targets = load_file(path.with_suffix(".safetensors"))["targets"]
    parts = np.split(targets, np.cumsum(list(map(len, sentences)), dtype=np.intp))
    return list(map(Lesson, sentences, parts))
