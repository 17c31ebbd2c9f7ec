"""The words that carry a phrase's meaning, and those that must keep it apart from others."""

import re
from dataclasses import dataclass

from tagloom.answers.groups.forms import Forms
from tagloom.text.breaks import JapaneseWord


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NOT = "not"
_LIGHT = _words("the a an is are was were be been being has have had its his her their of")
_NEGATIONS = _words("no not never wont cant cannot dont doesnt didnt isnt wasnt wouldnt")
_HELPING = _words("will would does did do can could")  # light beside a negation
PREPOSITIONS = _words("from to by on in at into onto with for during after while near")
# An encoder finds opposites much alike, so two phrases are never joined unless these agree.
_POLAR = _words(
    "left right lh rh lhs rhs front rear back forward reverse top bottom up down upper "
    "lower inner outer inside outside inlet outlet input output internal external in out on "
    "off over under above below high low hot cold open close shut start stop loose tight "
    "loosen tighten rise fall drop increase decrease raise reduce gain lose loss more less "
    "fast slow wet dry full empty long short large small big new old positive negative male "
    "female north south east west first second last before after early late good bad pass "
    "fail with without install remove add push pull load charge extend retract import "
    "export min max primary secondary acute chronic benign malignant one two three four "
    "five single double both all"
)
_NEGATING_PREFIX = re.compile("(un|non|dis|de|anti|mis|in|im|ir|ab|hyper|hypo|over|under)(?=...)")
_POLAR_KANJI = re.compile(
    "[左右前後上下内外表裏高低大小多少増減過不非無未開閉入出吸排強弱長短早遅速温冷熱寒正負陽陰"
    "加縮伸緩締新旧軽重厚薄濃広狭深浅硬軟良悪点消始停東西南北縦横進退昇降乗主副一二三四]"
    "|フロント|リ[アヤ]|アッパ|ロ[アワ]|インナ|アウタ|プラス|マイナス|オン|オフ"
)
_JAPANESE_LIGHT = _words(
    "当該 等 成り 為る 至り 生じ 生ずる 発生 状態 場合 事 物 此の 其の 有り だ られる れる"
)
_JAPANESE_ROLES = _words("が の を に と は も で て")  # Other particles give a direction.
_SMALL_KANA = str.maketrans("ァィゥェォヴ", "アイウエオブ", "・")
_MEANING_MARKS = frozenset("+-<>%±≤≥")


@dataclass(frozen=True, slots=True)
class Word:
    stem: str
    written: str
    is_name: bool = False  # or a number, a code or a sign
    is_verb: bool = False
    is_bound: bool = False  # to the word before, as in a Japanese compound


@dataclass(frozen=True, slots=True)
class Telling:
    words: tuple[Word, ...]
    is_clause: bool  # so that its words may come in another order, as in "oil is leaking"

    @property
    def stems(self) -> tuple[str, ...]:
        return tuple(each.stem for each in self.words)


def telling_words(phrase: str, forms: Forms) -> Telling:
    words = forms.words(phrase, phrase.isupper())
    japanese = [(stem, word) for stem, word in words if isinstance(word, JapaneseWord)]
    found = _japanese(japanese) if japanese else _spaced([(s, str(w)) for s, w in words], phrase)
    return found if found.words else Telling((Word(forms.key(phrase), phrase, True),), False)


def _spaced(words: list[tuple[str, str]], phrase: str) -> Telling:
    lowered = [written.lower() for _, written in words]
    is_negated, kept = not _NEGATIONS.isdisjoint(lowered), list[Word]()
    has_digits, is_clause = any(map(str.isdigit, phrase)), False
    for at, ((stem, written), lower) in enumerate(zip(words, lowered, strict=True)):
        # The A of "pump A" is a name, and so is the "no" of "no 2 pump".
        is_letter = len(lower) == 1 and (lower != "a" or at > 0)
        is_light = (lower in _LIGHT and not is_letter) or (is_negated and lower in _HELPING)
        if is_light and words[1:]:
            is_clause = is_clause or at > 0
        elif lower in _NEGATIONS and not has_digits:
            kept.append(Word(NOT, written))
        elif lower[0].isalnum():
            is_capital = (
                written != lower and not phrase.isupper() and (at > 0 or written[1:].isupper())
            )
            is_name = is_capital or is_letter or not lower.isalpha()
            is_verb = lower != stem and lower.endswith(("ing", "ed", "en", "wn"))
            kept.append(Word(stem, written, is_name, is_verb))
        elif lower in _MEANING_MARKS or (has_digits and lower not in "#()"):
            kept.append(Word(lower, written, is_name=True))
    return Telling(tuple(kept), is_clause or any(each.is_verb for each in kept))


def _japanese(words: list[tuple[str, JapaneseWord]]) -> Telling:
    kept: list[Word] = []
    for at, (stem, word) in enumerate(words):
        kind = word.part_of_speech
        is_bound = at > 0 and not words[at - 1][1].part_of_speech.startswith(("助詞", "補助記号"))
        is_mark = kind.startswith("補助記号") and stem not in _MEANING_MARKS
        if (
            stem in ("ない", "無い", "不能") and kept and kept[-1].stem == "出来"
        ) or stem == "不能":
            # 走行できない is 走行不能.
            kept[len(kept) - (stem != "不能") :] = [Word("不能", word.written, is_bound=True)]
        elif stem in ("ない", "無い"):
            kept.append(Word(NOT, word.written, is_bound=True))
        elif not (is_mark or stem in _JAPANESE_LIGHT or stem in _JAPANESE_ROLES):
            is_name = "固有名詞" in kind or "数詞" in kind or stem.isascii()
            plain = stem.translate(_SMALL_KANA).removesuffix("ー") or stem
            kept.append(Word(plain, word.written, is_name, kind.startswith("動詞"), is_bound))
    return Telling(tuple(kept), is_clause=False)


def must_agree(words: tuple[Word, ...]) -> tuple[str, ...]:
    """Negations, words that have an opposite, names, numbers and signs."""
    own = [w.stem for w in words if w.is_name or w.stem in _POLAR or w.stem in (NOT, "不能")]
    kanji = [each for w in words for each in _POLAR_KANJI.findall(w.written)]
    return (*own, *kanji)


def may_be_opposites(first: str, second: str) -> bool:
    """As "connect" and "disconnect", or "hypertension" and "hypotension"."""
    prefixes = [found[0] if (found := _NEGATING_PREFIX.match(e)) else "" for e in (first, second)]
    return prefixes[0] != prefixes[1] or first.endswith("less") != second.endswith("less")
