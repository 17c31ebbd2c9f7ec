"""Which phrases are forms of one: by case, width, lemma and the glossary's preferred forms."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from tagloom.text.breaks import icu_words, japanese_lemmas, masked

_REMEMBERED = 100_000


def tidy(phrase: str) -> str:
    return " ".join(phrase.split())


class Forms:
    def __init__(self, language: str, synonyms: Iterable[tuple[str, str, str]] = ()) -> None:
        """A synonym is a term, its label and its preferred form."""
        self._language = language
        self._lemmas_of = lru_cache(_REMEMBERED)(self._lemmas)
        self._lemma_of = lru_cache(_REMEMBERED)(self._lemma)
        self._same: dict[tuple[str, str], str] = {}
        self.preferred: dict[tuple[str, str], str] = {}  # by label and key
        for term, label, preferred in synonyms:
            key = self._lemmas_of(preferred)
            self._same[label, self._lemmas_of(term)] = key
            self.preferred[label, key] = preferred

    def key(self, label: str, phrase: str) -> str:
        """Equal for the forms of one phrase."""
        lemmas = self._lemmas_of(phrase)
        return self._same.get((label, lemmas), lemmas)

    def _lemmas(self, phrase: str) -> str:
        plain = masked(unicodedata.normalize("NFKC", phrase))
        if self._language == "ja":
            return "".join(japanese_lemmas(plain)).casefold()
        words = (plain[start:end] for start, end in icu_words(plain, self._language))
        return " ".join(self._lemma_of(word.lower()) for word in words if word != "-").casefold()

    def _lemma(self, word: str) -> str:
        import simplemma

        # Twice, since "bearings" gives "bearing", and that gives "bear".
        with suppress(ValueError):  # a language that it has no dictionary for
            for _ in range(2):
                word = simplemma.lemmatize(word, self._language).lower()
        return word
