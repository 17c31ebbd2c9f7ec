"""The features of a word, seen from up to two words away (Aramaki, table 1).

Every feature belongs to one word, so it is computed once for each distinct word, and a
position's score is a sum over the five words of its window.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, repeat
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tagloom.models.crf.japanese import parts_of_speech
from tagloom.text.document import Sentence
from tagloom.text.glossary import Glossary
from tagloom.text.reading import is_caseless

REACH = 2
# A CRF that leans on capitals has a second set of features for sentences that lack them. Shared
# ones would make it worse at both. The mark opens such a token's parts of speech, and its features.
CASELESS = "caseless "
WINDOW = 2 * REACH + 1
LONGEST_WORD = 48  # characters that features look at, which bounds what a cache can hold

Token = tuple[str, str | None]  # a word, and its parts of speech and glossary marks between tabs
PosSource = Literal["none", "file", "mecab"]
EDGE: Token = ("", None)  # stands beyond each end of a sentence

_MONTHS_AND_DAYS = (
    "january february march april may june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_DATE_OR_TIME = re.compile(
    r"(?P<date>\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}/\d{1,4})"
    r"|(?P<year>(?:19|20)\d\d)"
    r"|(?P<time>\d{1,2}:\d\d(?::\d\d)?(?:[ap]m)?|\d{0,2}[ap]\.?m\.?|\d*[時分秒])"
    rf"|(?P<calendar>(?:{_MONTHS_AND_DAYS.replace(' ', '|')})\.?|\d*[年月日]|平成|令和|昭和)"
)
_SCRIPTS = {"HIRAGANA": "h", "KATAKANA": "k", "KATAKANA-HIRAGANA": "k", "CJK": "c", "HANGUL": "g"}


@lru_cache(maxsize=16_384)
def _character_type(character: str) -> str:
    if character.isdigit():
        return "0"
    if character.isupper():
        return "A"
    if not character.isalpha():
        return character
    return _SCRIPTS.get(unicodedata.name(character, "").partition(" ")[0], "a")


def token_features(token: Token) -> tuple[list[str], list[str]]:
    """The features that the whole window sees, and those that only the word itself does."""
    if token == EDGE:
        return ["edge"], []
    word, pos = token
    if pos and pos.startswith(CASELESS):
        wide, own = token_features((word, pos.removeprefix(CASELESS) or None))
        return [CASELESS + each for each in wide], [CASELESS + each for each in own]
    word = unicodedata.normalize("NFKC", word)[:LONGEST_WORD]
    lower = word.lower()
    types = "".join(map(_character_type, word))
    # Case for Latin letters and script for Japanese are one feature: "Aa", "A0", "ch".
    shape = "".join(kind for kind, _ in groupby(types))[:6]
    wide = [
        f"word={lower}",
        f"prefix1={word[:1]}",
        f"prefix2={word[:2]}",
        f"suffix1={lower[-1:]}",
        f"suffix2={lower[-2:]}",
        f"shape={shape}",
        f"length={min(len(word), 12)}",
    ]
    if pos is not None:
        wide += [f"pos={each}" for each in pos.split("\t")]
    if pattern := _DATE_OR_TIME.fullmatch(lower):
        wide.append(f"pattern={pattern.lastgroup}")
    own = [
        "bias",
        f"exact={word}",
        f"prefix3={lower[:3]}",
        f"prefix4={lower[:4]}",
        f"suffix3={lower[-3:]}",
        f"suffix4={lower[-4:]}",
        f"types={types[:10]}",
    ]
    return wide, own


def tokens_of(
    sentence: Sentence, source: PosSource, glossary: Glossary | None = None, by_case: bool = False
) -> Iterable[Token]:
    pos: Iterable[str | None] = repeat(None)
    if source == "mecab":
        pos = parts_of_speech(sentence)
    elif source == "file":
        pos = sentence.pos or pos
    if glossary is not None:
        marked = zip(pos, glossary.marks(sentence.words), strict=False)
        pos = (
            "\t".join(filter(None, [own, *(f"glossary {mark}" for mark in marks)])) or own
            for own, marks in marked
        )
    if by_case and is_caseless(sentence.words):
        pos = (CASELESS + (own or "") for own in pos)
    return zip([word[:LONGEST_WORD] for word in sentence.words], pos, strict=False)


@dataclass
class FeatureTable:
    """Numbers for tokens and their features, shared by all the fits of a stage."""

    pos_source: PosSource
    by_case: bool = False
    tokens: dict[Token, int] = field(default_factory=dict)
    features: dict[str, int] = field(default_factory=dict)
    wide: list[list[int]] = field(default_factory=list)  # by token
    own: list[list[int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._add(EDGE)  # token 0

    def _number(self, names: Sequence[str]) -> list[int]:
        return [self.features.setdefault(name, len(self.features)) for name in names]

    def _add(self, token: Token) -> int:
        wide, own = token_features(token)
        self.wide.append(self._number(wide))
        self.own.append(self._number(own))
        return self.tokens.setdefault(token, len(self.tokens))

    def encode(self, sentence: Sentence, glossary: Glossary | None = None) -> NDArray[np.int32]:
        known = self.tokens.get
        tokens = tokens_of(sentence, self.pos_source, glossary, self.by_case)
        return np.array([known(token) or self._add(token) for token in tokens], np.int32)
