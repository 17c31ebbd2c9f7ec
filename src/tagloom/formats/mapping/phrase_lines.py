"""A line of a sheet's cell names one place in a text: `pump`, or `had to [pump] out`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

from tagloom.formats.mapping.offsets import Range, cuts_word

# The second pair is for texts that have square brackets of their own.
_BRACKETS = (("[", "]"), ("【", "】"))
_MOST_BRACKETS = 20  # of a kind, that are tried in one line
_QUOTES = str.maketrans("‘’“”", "''\"\"")
# A word of the context. Japanese has no spaces, so a few characters of one script stand for one.
_SCRIPTS = ("一-鿿々", "ぁ-ゖ", "ァ-ヺー", "ｦ-ﾟ", "０-９Ａ-Ｚａ-ｚ．", "가-힣")
_RUNS = "|".join(f"[{script}]{{1,8}}" for script in _SCRIPTS)
_CONTEXT_WORD = re.compile(rf"\s*(?:[^\s\u2e80-\U0010ffff]+|{_RUNS}|\S)")


@lru_cache(maxsize=10_000)
def _folded_character(character: str) -> str:
    decomposed = unicodedata.normalize("NFKD", character).casefold()
    return "".join(decomposed.split()).translate(_QUOTES)


def folded(text: str) -> str:
    """Without what differs when a phrase is typed again: case, width, spaces and curly quotes."""
    return "".join(map(_folded_character, text))


class PhraseFinder:
    def __init__(self, text: str) -> None:
        self.text, self._folded = text, folded(text)
        # For each folded character, the place in the text of the character that it came from.
        self._origins = [at for at, each in enumerate(text) for _ in _folded_character(each)]

    def _found(self, before: str, phrase: str, after: str) -> Iterator[tuple[Range, bool]]:
        """Each place of a folded phrase, and whether it and its context are whole words."""
        wanted, origins, at = before + phrase + after, self._origins, -1
        while phrase and (at := self._folded.find(wanted, at + 1)) >= 0:
            start, end = at + len(before), at + len(before) + len(phrase)
            following = self._folded[at + len(wanted) :][:1]
            is_whole = not cuts_word(self.text, origins[at], origins[at + len(wanted) - 1] + 1)
            # Folding parts ポ into ホ and a mark, and ホ is not found there.
            is_whole = is_whole and not (following and unicodedata.combining(following))
            yield (origins[start], origins[end - 1] + 1), is_whole

    def as_words(self, line: str) -> list[Range]:
        return [place for place, is_whole in self._found("", folded(line), "") if is_whole]

    def inside_words(self, line: str) -> list[Range]:
        return [place for place, _ in self._found("", folded(line), "")]

    def in_brackets(self, line: str) -> list[Range]:
        line, found = folded(line), list[tuple[Range, bool]]()
        for pair in _BRACKETS:
            marks = ([at for at, each in enumerate(line) if each == mark] for mark in pair)
            for start, end in product(*(each[:_MOST_BRACKETS] for each in marks)):
                found += self._found(
                    line[:start], line[start + 1 : max(start, end)], line[end + 1 :]
                )
        return sorted({place for place, is_whole in found if is_whole} or {p for p, _ in found})

    def places(self, line: str) -> list[Range]:
        return self.as_words(line) or self.in_brackets(line)

    def line_for(self, start: int, end: int) -> str:
        """The phrase alone if that names only this place, and else with enough words around it."""
        text, words = self.text, 1
        line = _on_one_line(text[start:end])
        while self.places(line) != [(start, end)]:
            before, after = _reach(text[:start][::-1], words), _reach(text[end:], words)
            left, right = text[start - before : start], text[end : end + after]
            quoted = folded(text[start - before : end + after])
            opening, closing = _BRACKETS["[" in quoted or "]" in quoted]
            line = _on_one_line(f"{left}{opening}{text[start:end]}{closing}{right}")
            if words > len(text):
                break
            words *= 2
        return line


def _reach(text: str, words: int) -> int:
    return max((each.end() for each in islice(_CONTEXT_WORD.finditer(text), words)), default=0)


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
