"""What a key's name, or a glance at its value, suggests that it holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from tagloom.text.tags import TAG

Role = Literal["start", "end", "length", "range", "label", "quote", "score", "sentence", "id"]

NO_TAG = "_"
TOKEN_KEYS = ("tokens", "words")
TEXT_WORDS = (
    *("text", "sentence", "content", "body", "document", "utterance", "paragraph", "source"),
    *("context", "raw", "input", "本文", "テキスト", "文", "文章", "内容"),
)
WORD_NAMES = (
    *("word", "token", "form", "orth", "surface", "text"),
    *("単語", "表層形", "トークン", "語"),
)
LABEL_WORDS = ("label", "labels", "type", "tag", "category", "class", "group")
ADDRESS = re.compile(
    r"((https?|s3|gs|azure-blob|file)://|/data/)\S+|[\w./\\-]+\.(txt|html?|pdf|xml|json)"
)

_TOKEN_WORDS = frozenset([*TOKEN_KEYS, "token", "tokenized", "sents", "sentences", *TEXT_WORDS])
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|開始|終了|[^\W\da-zA-Z_]+")
_ROLE_OF_WORD: dict[str, Role] = {
    **dict.fromkeys(("start", "begin", "from", "開始"), "start"),
    **dict.fromkeys(("end", "stop", "to", "終了"), "end"),
    **dict.fromkeys(("length", "len"), "length"),
    **dict.fromkeys(("score", "confidence", "probability", "prob"), "score"),
    **dict.fromkeys((*LABEL_WORDS, "ラベル", "タグ", "種類", "種別", "分類"), "label"),
    **dict.fromkeys(("text", "quote", "phrase", "mention", "surface", "term"), "quote"),
    **dict.fromkeys(("offset", "offsets", "span", "pos", "position", "index", "range"), "range"),
    **dict.fromkeys(("sent", "sentence"), "sentence"),
    "id": "id",
}
_ROLE_ORDER = tuple(dict.fromkeys(_ROLE_OF_WORD.values()))
_SPAN_KEY = re.compile(
    r"(?i)entit|(^|_)(ents?|ners?|spans?|mentions?|slots)($|_)|annotation|固有表現"
)
_GUESS_KEY = re.compile(r"(?i)predict|(^|[._ ])preds?($|[._ ])|suggest|guess|予測")


@lru_cache(maxsize=4096)
def words_of(name: str) -> frozenset[str]:
    """`startOffset`, `start_offset` and `Start Offset` have the same words."""
    return frozenset(word.lower() for word in _NAME_PART.findall(name.rpartition(".")[2]))


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role | None:
    """What a field of that name would be to a span."""
    roles = {_ROLE_OF_WORD[word] for word in words_of(name) if word in _ROLE_OF_WORD}
    return min(roles, key=_ROLE_ORDER.index, default=None)


def is_span_key(name: str) -> bool:
    return bool(_SPAN_KEY.search(name))


def is_guess_key(name: str) -> bool:
    return bool(_GUESS_KEY.search(name))


def is_token_key(name: str) -> bool:
    return bool(words_of(name) & _TOKEN_WORDS)


def is_tag_key(name: str) -> bool:
    return "tag" in name or "label" in name or "ner" in words_of(name)


def text_rank(name: str) -> int:
    """Higher for a likelier name of the text, and 0 for no such name."""
    words = words_of(name)
    places = [at for at, word in enumerate(TEXT_WORDS) if word in words]
    if not places or words & {"id", "ref", "no", "num", "number", "type", "url", "file"}:
        return 0
    return 2 * (len(TEXT_WORDS) - places[0]) + (len(words) == 1)


def has_several_words(text: str) -> bool:
    """Thai, Japanese and Chinese have no spaces, so their letters are counted."""
    start = text[:200]
    return len(start.split()) > 2 or sum(letter > "\u0dff" for letter in start) > 7


def is_sentence(text: str) -> bool:
    return has_several_words(text) and text.rstrip().endswith((".", "。"))


def is_typed(cell: str) -> bool:
    """Whether it is a tag with a label, such as B-Part."""
    return len(cell) > 2 and bool(TAG.fullmatch(cell))


def whole_number(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    return value if type(value) is int else None


def are_model_scores(scores: Sequence[object]) -> bool:
    """Some tools give a score of 1 to each span that a person made."""
    return all(isinstance(each, int | float) for each in scores) and any(e != 1 for e in scores)
