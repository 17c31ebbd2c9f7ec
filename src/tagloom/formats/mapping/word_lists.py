"""Finds the tokens in a JSON record, and lays tags that go with them out as lists of their own."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from tagloom.formats.clues import (
    TOKEN_KEYS,
    WORD_NAMES,
    is_tag_key,
    is_token_key,
    is_typed,
    text_rank,
)
from tagloom.formats.mapping.tag_spelling import holds_typed_tags
from tagloom.text.tags import OUTSIDE, TAG


def has_tokens(fields: Mapping[str, Any]) -> bool:
    return any(isinstance(fields.get(key), list) for key in TOKEN_KEYS)


def _word_field(token: Mapping[str, Any]) -> str | None:
    return next((name for name in WORD_NAMES if isinstance(token.get(name), str)), None)


def sentences_in(value: object) -> list[list[str]] | None:
    """From a list of words, of token objects, or of sentences of words."""
    if not isinstance(value, list) or not value:
        return None
    if all(isinstance(word, str) for word in value):
        return [value]
    if all(isinstance(each, list) and all(isinstance(w, str) for w in each) for each in value):
        return value
    field = _word_field(value[0]) if all(isinstance(each, dict) for each in value) else None
    return [[str(token.get(field)) for token in value]] if field else None


def are_tags(values: object) -> bool:
    if not isinstance(values, list) or not values or not all(type(v) is str for v in values):
        return False
    return (
        set(values) == {OUTSIDE}
        or holds_typed_tags(Counter(values))
        or all(map(TAG.fullmatch, values))
    )


def _columns(key: str, tokens: list[Any]) -> dict[str, list[Any]] | None:
    """[["The", "O"], ...] or [{"word": "The", "tag": "O"}, ...] as a list for each field."""
    if all(isinstance(token, list) and len(token) == len(tokens[0]) > 1 for token in tokens):
        words, *middle, tags = map(list, zip(*tokens, strict=True))
        columns = {"pos": middle[0]} if middle else {}
        is_tagged = are_tags(tags) and not are_tags(words) and sentences_in(words)
        return {key: words, **columns, "tags": tags} if is_tagged else None
    if all(isinstance(token, dict) for token in tokens) and (field := _word_field(tokens[0])):
        columns = {name: [token.get(name) for token in tokens] for name in tokens[0]}
        words = columns.pop(field)
        if tagged := {name: values for name, values in columns.items() if are_tags(values)}:
            return {key: words, **tagged}
    return None


def spread(fields: dict[str, Any]) -> dict[str, Any]:
    """The record with its words, and each kind of tag, as a plain list."""
    for key, value in fields.items():
        is_nested = isinstance(value, list) and value and isinstance(value[0], list | dict)
        if is_nested and (columns := _columns(key, value)):
            return fields | columns
    return _split_text(fields)


def _split_text(fields: dict[str, Any]) -> dict[str, Any]:
    """Tags for the words or the characters of a text that is given whole."""
    if has_tokens(fields):
        return fields
    for key, value in fields.items():
        tags = (
            value.replace(",", " ").split()
            if isinstance(value, str) and value[1:2] in "-_ ,"
            else value
        )
        if not are_tags(tags) or not (tags[1:] or tags == [OUTSIDE] or is_typed(tags[0])):
            continue
        texts = [n for n, text in fields.items() if isinstance(text, str) and n != key]
        for name in sorted(texts, key=text_rank, reverse=True):
            for words in (fields[name].split(), list(fields[name])):
                if len(words) == len(tags) and (tags[1:] or text_rank(name)):
                    return fields | {name: words, key: tags}
    return fields


def flattened(fields: Mapping[str, Any], key: str) -> list[Any]:
    """The list under a key, with its sentences joined. Empty where the value is no list."""
    if not isinstance(value := fields.get(key), list):
        return []
    is_nested = value and all(isinstance(each, list) for each in value)
    return [cell for each in value for cell in each] if is_nested else value


def tagged_key(fields: Mapping[str, Any]) -> str | None:
    """The key of the words, where another key holds a tag for each."""
    lists = {key: flat for key in fields if (flat := flattened(fields, key))}
    lengths = {
        len(values)
        for key, values in lists.items()
        if are_tags(values) or (type(values[0]) is int and is_tag_key(key))
    }
    keys = [
        k for k, v in lists.items() if len(v) in lengths and sentences_in(v) and not are_tags(v)
    ]
    return max(keys, key=lambda key: (key in TOKEN_KEYS, is_token_key(key)), default=None)


def is_tagged(fields: dict[str, Any]) -> bool:
    """A string of one word beside a code such as O or B-12 is no sign of tags."""
    key = tagged_key(laid_out := spread(fields))
    return key is not None and (not isinstance(fields.get(key), str) or len(laid_out[key]) > 1)
