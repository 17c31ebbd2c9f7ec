"""Finds a glossary's terms among a sentence's words."""

from bisect import bisect_left
from collections.abc import Sequence

from tagloom.text.normalise import normalise_word

Terms = dict[str, list[str]]  # by label
GLOSSARY_FILE = "glossary.json"


def folded(text: str) -> str:
    """Without case, width and spaces, so that it does not matter where words were cut."""
    return "".join(normalise_word(text).casefold().split())


class Glossary:
    """Saved weights depend on how it matches, and on the numbers of its marks."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.mark_count = 2 * len(terms)
        self._labels: dict[str, list[int]] = {}
        for number, label in enumerate(sorted(terms)):
            for key in dict.fromkeys(map(folded, terms[label])):
                self._labels.setdefault(key, []).append(number)
        self._keys = sorted(self._labels)

    def marks(self, words: Sequence[str]) -> list[list[int]]:
        """For each word, `2n` where a term of label `n` begins, and `2n + 1` inside one.

        Terms are taken from the left, the longest first.
        """
        keys = list(map(folded, words))
        marks: list[list[int]] = []
        while len(marks) < len(keys):
            size, labels = self._longest(keys, len(marks))
            marks += [[2 * label + (at > 0) for label in labels] for at in range(size)]
        return marks

    def _longest(self, keys: Sequence[str], start: int) -> tuple[int, Sequence[int]]:
        found: tuple[int, Sequence[int]] = (1, ())
        joined = ""
        for end in range(start, len(keys)):
            joined += keys[end]
            at = bisect_left(self._keys, joined)
            if not joined or at == len(self._keys) or not self._keys[at].startswith(joined):
                break
            if keys[end] and self._keys[at] == joined:
                found = end + 1 - start, self._labels[joined]
        return found
