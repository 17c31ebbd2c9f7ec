"""Which phrases are surely forms of one: by case, width, hyphens, inflection and the glossary."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from tagloom.text.breaks import JapaneseWord, japanese_entries, masked
from tagloom.text.cleaning import cleaned

_REMEMBERED = 100_000
_PLAIN_MARKS = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys("’‘`", "'"))
_APOSTROPHE = re.compile(r"(?<=[^\W\d])'(?=[^\W\d])")
# A hyphen that only joins or parts words. One that is a sign, or parts two numbers, is kept.
_JOINING_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])|(?<=\S) - (?=\D)")
_WORD = re.compile(r"\w+|\S")
# "not able" is not "notable", though "change out" is "changeout".
_NEVER_A_PREFIX = frozenset({"a", "an", "in", "no", "not"})
_LEAST_LETTERS = 4  # of a word that may be inflected. "LED" and "UPS" are not "lead" and "up".
_MOST_IN_AN_ACRONYM = 4
# Nouns that a dictionary takes for the forms of other things.
_OWN_NOUN = re.compile("(bear|wind|light|bush|cas|lin|tub|steer|pip|pack|wir|fenc|floor)ing")
_KANJI = re.compile("[一-鿿]")
_STEM_ENDINGS = str.maketrans("うくぐすつぬぶむる", "いきぎしちにびみり")


def tidy(phrase: str) -> str:
    return " ".join(phrase.split())


class Forms:
    def __init__(self, language: str, synonyms: Iterable[tuple[str, str, str]] = ()) -> None:
        """A synonym is a term, its label and its preferred form."""
        self._language = language
        self._key_of = lru_cache(_REMEMBERED)(self._key)
        self._lemma_of = lru_cache(_REMEMBERED)(self._lemma)
        self._same: dict[tuple[str, str], str] = {}
        self.preferred: dict[tuple[str, str], str] = {}  # by label and key
        for term, label, preferred in synonyms:
            key = self._key_of(preferred, False)
            self._same |= {(label, self._key_of(term, each)): key for each in (True, False)}
            self.preferred[label, key] = preferred

    def key(self, label: str, phrase: str, among_capitals: bool = False) -> str:
        """Equal for the forms of one phrase. In a text that is all capitals, they show nothing."""
        key = self._key_of(phrase, among_capitals)
        return self._same.get((label, key), key)

    def _key(self, phrase: str, among_capitals: bool) -> str:
        plain = masked(unicodedata.normalize("NFKC", cleaned(phrase).text)).translate(_PLAIN_MARKS)
        plain = _JOINING_HYPHEN.sub(" ", _APOSTROPHE.sub("", plain))
        if self._language == "ja":
            words = list(_japanese_stems(japanese_entries(plain)))
        else:
            words = [self._lemma_of(each, among_capitals) for each in _WORD.findall(plain)]
        return "".join(
            f"{word} " if following and _stay_apart(word, following) else word
            for word, following in pairwise([*map(str.casefold, words), ""])
        )

    def _lemma(self, word: str, among_capitals: bool) -> str:
        import simplemma

        stem = word.removesuffix("s")
        if stem.isupper() and len(stem) <= _MOST_IN_AN_ACRONYM and not among_capitals:
            return stem
        word = word.lower()
        with suppress(ValueError):  # a language that it has no dictionary for
            for _ in range(2):  # since "leakings" gives "leaking", and that gives "leak"
                if len(word) >= _LEAST_LETTERS and not _OWN_NOUN.fullmatch(word):
                    word = simplemma.lemmatize(word, self._language).lower()
        return word


def _stay_apart(word: str, following: str) -> bool:
    return word in _NEVER_A_PREFIX or (word[-1:].isdigit() and following[0].isdigit())


def _japanese_stems(words: list[JapaneseWord]) -> Iterator[str]:
    """Less the endings for tense and politeness, so that 漏れ, 漏れた and 漏れている are one."""
    before = None
    for word, following in pairwise([*words, None]):
        assert word is not None
        is_te = word.part_of_speech == "助詞-接続助詞" and word.lemma == "て"
        is_ending = (
            word.inflection in ("助動詞-タ", "助動詞-マス")
            or (is_te and (following is None or following.lemma == "居る"))
            or (word.lemma == "居る" and before and before.lemma == "て")
            or (word.lemma == "為る" and before and before.part_of_speech.startswith("名詞"))
        )
        if not (is_ending and before):
            yield "ない" if word.inflection == "助動詞-ヌ" else _japanese_stem(word)
        before = word


def _japanese_stem(word: JapaneseWord) -> str:
    """The lemma joins 取付け and 取り付け, but it would also join 川内 and 仙台, or 型 and 形."""
    lemma, kanji = word.lemma.partition("-")[0], _KANJI.findall(word.uninflected)
    is_other = "固有名詞" in word.part_of_speech or (kanji and kanji != _KANJI.findall(lemma))
    stem = (word.uninflected if is_other else lemma) or word.written
    if "一段" in word.inflection:
        return stem.removesuffix("る")
    return stem[:-1] + stem[-1].translate(_STEM_ENDINGS) if "五段" in word.inflection else stem
