"""Where raw text breaks into sentences and words: ICU, and MeCab for Japanese words.

The libraries see a masked copy of the text with the same length, and only the lengths of
their pieces are used, so offsets are code points into the untouched text.
"""

import re
import shlex
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import accumulate, compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from icu4py.breakers import SentenceBreaker, WordBreaker

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr

Offsets = list[tuple[int, int]]

_UNSAFE = re.compile("[\0\ud800-\udfff]")  # NUL ends a C string, and UTF-8 has no surrogates
# ICU joins letters across these, but spans end at them: "Smith's", "l'Europe", "Name:Ana".
_JOINERS = re.compile("['’:：]")
_LAST_WORD = re.compile(r"(?<![\w.])((?:[^\W\d_]{1,6}\.){1,4})[ \t\xa0]*\Z")
_LAST_WORD_REACH = 40
_INITIALS = re.compile(r"(?:\w\.){2,}|[A-Z]\.")
_STOP_IN_CAPITALS = re.compile(r"[A-ZÀ-ÞΑ-ΩА-Я]\. +[A-ZÀ-ÞΑ-ΩА-Я]")
_LEAST_WORDS_IN_CAPITALS = 3
# MeCab is quadratic in a run of like characters, and fails on a very long input.
_MECAB_CHARACTERS = 1000
# A word, its class to two levels and to four, and its inflection. Saved CRFs depend on this.
_WITH_CLASS = r"%m,%f[0]/%f[1]\t%f[0]/%f[1]/%f[2]/%f[3]\t%f[5]\s"


def masked(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


@lru_cache(maxsize=1 << 16)
def _is_abbreviation(word: str, language: str) -> bool:
    # ICU's breaker with abbreviations is 30 times dearer to build, so it is asked once a word.
    if _INITIALS.fullmatch(word):
        return True
    return len(list(SentenceBreaker(f"{word} The", f"{language}@ss=standard"))) == 1


def sentence_ends(text: str, language: str) -> list[int]:
    """The offset at which each sentence ends. The last is the text's length."""
    ends = []
    for end in accumulate(map(len, SentenceBreaker(text, language))):
        last = end < len(text) and _LAST_WORD.search(text, max(0, end - _LAST_WORD_REACH), end)
        if not (last and _is_abbreviation(last[1], language)):
            ends.append(end)
    return ends


def sentence_ends_in_any_case(text: str, language: str) -> list[int]:
    """ICU takes a capital after a stop for a new sentence, which text in one case cannot show.

    There a stop parts only runs of several words, so "ADJ. PRESS. VALVE" is one sentence.
    """
    if "." not in text or not (text.islower() or _STOP_IN_CAPITALS.search(text)):
        return sentence_ends(text, language)
    if text.islower() and len(text.upper()) == len(text):
        text = text.upper()
    ends = sentence_ends(text, language)
    runs = [text[start:end] for start, end in pairwise([0, *ends])]

    def is_abbreviated(run: str, following: str) -> bool:
        if not (run.isupper() and following.isupper() and run.rstrip(" ").endswith(".")):
            return False
        last = run.split()[-1].title()
        is_short = min(len(each.split()) for each in (run, following)) < _LEAST_WORDS_IN_CAPITALS
        return is_short or bool(_LAST_WORD.fullmatch(last) and _is_abbreviation(last, language))

    stays = [*(not is_abbreviated(*pair) for pair in pairwise(runs)), True]
    return list(compress(ends, stays))


def icu_words(text: str, language: str) -> Offsets:
    offsets, end = [], 0
    for piece in WordBreaker(_JOINERS.sub("!", text), language):
        start, end = end, end + len(piece)
        word = piece.strip()
        if len(word) == len(piece):
            offsets.append((start, end))
        elif word:  # ICU keeps a combining mark with the space before it
            start += piece.index(word)
            offsets.append((start, start + len(word)))
    return offsets


@cache
def _mecab(*output: str) -> Any:
    try:
        import fugashi
        import unidic_lite
    except ImportError:
        raise TagloomError(
            tr(
                "Japanese text needs fugashi and unidic-lite, which are not installed. Install "
                "Tagloom again with its `ja` extra; in a clone: pip install '.[ja]'"
            )
        ) from None
    dictionary = Path(unidic_lite.DICDIR)
    options = [*output, "-d", dictionary.as_posix(), "-r", (dictionary / "mecabrc").as_posix()]
    return fugashi.GenericTagger(shlex.join(options))


def has_word_splitter(language: str) -> bool:
    """Japanese needs MeCab, which a file of tokens can do without."""
    return language != "ja" or all(map(find_spec, ("fugashi", "unidic_lite")))


def japanese_words(text: str, ends: list[int]) -> Offsets:
    parse = _mecab("-Owakati").parse
    text = text.replace("Ð", "D")  # the dictionary takes U+00D0 for a space
    offsets = []
    for first, last in pairwise([0, *ends]):
        for end in range(first, last, _MECAB_CHARACTERS):
            for word in parse(text[end : min(last, end + _MECAB_CHARACTERS)]).split():
                start = text.index(word, end)
                end = start + len(word)
                offsets.append((start, end))
    return offsets


def japanese_parts_of_speech(text: str, starts: Iterable[int]) -> list[str]:
    """For each offset, the part of speech of MeCab's word there, wherever our own words end."""
    parse = _mecab("-O", "", "-F", _WITH_CLASS, "-U", _WITH_CLASS, "-E", "").parse
    text = masked(text).replace("Ð", "D")
    ends, parts = [], []
    for first in range(0, len(text), _MECAB_CHARACTERS):
        end = first
        for entry in parse(text[first : first + _MECAB_CHARACTERS]).split(" "):
            word, _, part = entry.rpartition(",")
            end = text.index(word, end) + len(word)
            ends.append(end)
            parts.append(part)
    parts.append("")
    return [parts[bisect_right(ends, start)] for start in starts]


class JapaneseWord(NamedTuple):
    """As UniDic has it. A lemma joins a word's spellings, and names that sound alike."""

    written: str
    part_of_speech: str  # to two levels, such as 名詞-固有名詞
    inflection: str
    uninflected: str
    lemma: str


def japanese_entries(text: str) -> list[JapaneseWord]:
    known, unknown = r"%m\t%f[0]-%f[1]\t%f[4]\t%f[10]\t%f[7]\n", r"%m\t\t\t%m\t%m\n"
    parse = _mecab("-O", "", "-F", known, "-U", unknown, "-E", "").parse
    text = " ".join(masked(text).replace("Ð", "D").split())
    parts = (text[at : at + _MECAB_CHARACTERS] for at in range(0, len(text), _MECAB_CHARACTERS))
    lines = (line for part in parts for line in parse(part).split("\n") if line)
    return [JapaneseWord(*[*line.split("\t"), "", ""][:5]) for line in lines]
