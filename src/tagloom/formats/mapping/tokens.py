"""Text, sentences and spans from words and their tags, whatever file they came in."""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from tagloom.formats.mapping.builder import DocumentBuilder
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.reading import Reading
from tagloom.text.document import Sentence
from tagloom.text.tags import UNTYPED_LABEL, tags_to_spans

_UNSPACED_SCRIPT = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff01-\uff9f\U00020000-\U0003ffff]")
_LATIN_JOINT = re.compile(r"[0-9A-Za-z\u00c0-\u024f]{2}")


def aligned(text: str, sentences: Sequence[Sequence[str]]) -> tuple[Sentence, ...] | None:
    """None where the words are not the text's own, in order, with only white space between."""
    found, end = [], 0
    for words in filter(None, sentences):
        offsets = []
        for word in words:
            start = text.find(word, end)
            if start < 0 or not word or text[end:start].strip():
                return None
            offsets.append((start, end := start + len(word)))
        found.append(Sentence(tuple(words), tuple(offsets)))
    return tuple(found) if found and not text[end:].strip() else None


def _gaps(words: Sequence[str], language: str) -> list[str]:
    """What follows each word. Japanese and Chinese have a space only between Latin words."""
    if (
        language in ("auto", "ja", "zh")
        and _UNSPACED_SCRIPT.search("".join(words))
        and 3 * sum(bool(_UNSPACED_SCRIPT.search(word)) for word in words) >= len(words)
    ):
        joints = (word[-1] + after[0] for word, after in zip(words, [*words[1:], " "], strict=True))
        return [" " if _LATIN_JOINT.match(joint) else "" for joint in joints]
    return [" "] * len(words)


class TokenText:
    """Joins one document's words, a sentence to a line, so that equal tokens give equal text."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._lines: list[str] = []
        self._marks: list[Mark] = []
        self.sentences: list[Sentence] = []

    def add(
        self,
        words: Sequence[str],
        tags: Mapping[Any, Sequence[str]],
        line: int | Sequence[int],
        pos: Sequence[str] | None = None,
        gaps: Sequence[str] | None = None,
        owners: Sequence[int] | None = None,
    ) -> None:
        """Adds a sentence, with its tags by column. `line` is its own, or each word's.

        A word may have several tags in a column. `owners` then gives the word of each tag.
        """
        options = self._reading.options
        words = tuple(map(sys.intern, words if all(words) else [word or " " for word in words]))
        lines = [line] * len(words) if isinstance(line, int) else line
        gaps = gaps or _gaps(words, options.language)
        offsets, start = [], self.sentences[-1].end + 1 if self.sentences else 0
        for word, gap in zip(words, gaps, strict=True):
            end = start + len(word)
            offsets.append((start, end))
            start = end + len(gap)
        self._lines.append("".join(map(str.__add__, words[:-1], gaps)) + words[-1])
        pos = None if pos is None else tuple(map(sys.intern, pos))
        self.sentences.append(Sentence(words, tuple(offsets), pos, lines[0], isinstance(line, int)))
        for column, each in tags.items():
            for span in tags_to_spans(each):
                # Bare B and I tags have no label, so only their column's name tells them apart.
                is_bare = span.label == UNTYPED_LABEL and len(tags) > 1 and isinstance(column, str)
                is_stray = options.strict_tags and each[span.start][0] not in "BSU"
                first, last, is_widened = span.start, span.end - 1, False
                if owners:
                    first, last = owners[first], owners[last]
                    is_widened = first in owners[: span.start] or last in owners[span.end :]
                mark = Mark(
                    offsets[first][0],
                    offsets[last][1],
                    column if is_bare else span.label,
                    line=lines[first],
                    refusal="stray_tag" if is_stray else None,
                    is_widened=is_widened,
                )
                self._marks.append(mark)

    def builder(
        self, id: str | int, file: str, line: int, meta: Mapping[str, Any], labelled: bool = False
    ) -> DocumentBuilder:
        text, sentences = "\n".join(self._lines), tuple(self.sentences)
        builder = DocumentBuilder(self._reading, id, text, file, line, meta, sentences)
        return builder.add(self._marks) if labelled else builder
