"""Which wordings are surely forms of one phrase: by case, width, hyphens and inflection."""

import re
import unicodedata
from collections.abc import Iterator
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
_STRAY_MARKS = re.compile(r"^[\s,;、。]+|[\s.,;:!?、。]+$")
# The usual kanji, for spellings that the dictionary keeps apart from them.
_USUAL = {"洩": "漏", "き裂": "亀裂", "キ裂": "亀裂", "磨耗": "摩耗", "腐蝕": "腐食", "弛": "緩"}
_OTHER_SPELLING = re.compile("洩|(?<![一-鿿])[きキ]裂(?![けかいく])|磨耗|腐蝕|弛(?=[みむんま])")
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


def is_in_capitals(text: str) -> bool:
    return text[:200].isupper()


def plainly(phrase: str) -> str:
    """In one width, with plain hyphens, and less any stop or comma that its span took in."""
    phrase = masked(unicodedata.normalize("NFKC", cleaned(phrase).text)).translate(_PLAIN_MARKS)
    phrase = _JOINING_HYPHEN.sub(" ", _APOSTROPHE.sub("", phrase))
    return _STRAY_MARKS.sub("", phrase) or phrase


class Forms:
    def __init__(self, language: str) -> None:
        self.language = language
        self._lemma_of = lru_cache(_REMEMBERED)(self._lemma)

    def key(self, phrase: str, in_capitals: bool = False) -> str:
        """Equal for the forms of one phrase. In a text that is all capitals, they show nothing."""
        return self.joined(self.stems(phrase, in_capitals))

    def stems(self, phrase: str, in_capitals: bool = False) -> list[str]:
        return [stem for stem, _ in self.words(phrase, in_capitals)]

    def words(self, phrase: str, in_capitals: bool = False) -> list[tuple[str, JapaneseWord | str]]:
        """Each stem, with the word that it came from."""
        plain = plainly(phrase)
        if self.language == "ja":
            entries = japanese_entries(_OTHER_SPELLING.sub(lambda m: _USUAL[m[0]], plain))
            return [(stem.casefold(), word) for stem, word in _japanese_stems(entries)]
        return [(self._lemma_of(w, in_capitals).casefold(), w) for w in _WORD.findall(plain)]

    @staticmethod
    def joined(stems: list[str]) -> str:
        return "".join(
            f"{word} " if following and _stay_apart(word, following) else word
            for word, following in pairwise([*stems, ""])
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
                    word = simplemma.lemmatize(word, self.language).lower()
        return word


def _stay_apart(word: str, following: str) -> bool:
    return word in _NEVER_A_PREFIX or (word[-1:].isdigit() and following[0].isdigit())


def _japanese_stems(words: list[JapaneseWord]) -> Iterator[tuple[str, JapaneseWord]]:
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
            yield "ない" if word.inflection == "助動詞-ヌ" else _japanese_stem(word), word
        before = word


def _japanese_stem(word: JapaneseWord) -> str:
    """The lemma joins 取付け and 取り付け, but it would also join 川内 and 仙台, or 型 and 形."""
    lemma, kanji = word.lemma.partition("-")[0], _KANJI.findall(word.uninflected)
    is_other = "固有名詞" in word.part_of_speech or (kanji and kanji != _KANJI.findall(lemma))
    stem = (word.uninflected if is_other else lemma) or word.written
    if "一段" in word.inflection:
        return stem.removesuffix("る")
    return stem[:-1] + stem[-1].translate(_STEM_ENDINGS) if "五段" in word.inflection else stem
