"""Documents from files that give tokens and tags, and no text."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tagloom.formats.mapping.builder import with_marks
from tagloom.formats.mapping.offsets import Mark
from tagloom.text.account import SpanEvent
from tagloom.text.document import Document, Sentence, Span

_UNSPACED_SCRIPT = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff01-\uff9f\U00020000-\U0003ffff]")
_LATIN_JOINT = re.compile(r"[0-9A-Za-z\u00c0-\u024f]{2}")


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
    """Builds a document's text, a sentence to a line, so that equal tokens give equal text."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._lines: list[str] = []
        self._length = 0
        self._marks: list[Mark] = []
        self.sentences: list[Sentence] = []

    def add(
        self,
        words: Sequence[str],
        spans: Iterable[Span | Mark],
        line: int,
        pos: Sequence[str] | None = None,
        gaps: Sequence[str] | None = None,
        word_lines: Sequence[int] | None = None,
    ) -> None:
        """Add a sentence, with its spans in words."""
        gaps = gaps or _gaps(words, self._language)
        offsets, start = [], self._length
        for word, gap in zip(words, gaps, strict=True):
            end = start + len(word)
            offsets.append((start, end))
            start = end + len(gap)
        self._lines.append("".join(map(str.__add__, words[:-1], gaps)) + words[-1])
        self._length = offsets[-1][1] + 1
        shared_pos = None if pos is None else tuple(map(sys.intern, pos))
        shared_words = tuple(map(sys.intern, words))
        self.sentences.append(
            Sentence(shared_words, tuple(offsets), shared_pos, line, not word_lines)
        )
        for span in spans:
            start, end = offsets[span.start][0], offsets[span.end - 1][1]
            at = word_lines[span.start] if word_lines else line
            refusal = span.refusal if isinstance(span, Mark) else None
            self._marks.append(Mark(start, end, span.label, line=at, refusal=refusal))

    def document(self, blank: Document, labelled: bool, account: list[SpanEvent]) -> Document:
        """`blank`, which gives the id, metadata and source, with the text and spans filled in."""
        document = replace(blank, text="\n".join(self._lines), sentences=tuple(self.sentences))
        return with_marks(document, self._marks, account) if labelled else document
