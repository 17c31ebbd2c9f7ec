"""Applies `TagKeys` to records of tokens and tags, as Hugging Face data sets have them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, repeat
from typing import Any

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.clues import TOKEN_KEYS, is_guess_key
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.records import Record, Records, TagNames
from tagloom.formats.mapping.mappings import TagKeys
from tagloom.formats.mapping.tag_spelling import Spelling, not_a_tag
from tagloom.formats.mapping.tokens import TokenText
from tagloom.formats.mapping.word_lists import flattened, spread, tagged_key
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

POS_KEYS = ("pos_tags", "pos", "upos")


def spread_out(record: Record) -> Record:
    fields = spread(record.fields)
    return record if fields is record.fields else replace(record, fields=fields)


def token_key_of(record: Record) -> str:
    given = (key for key in TOKEN_KEYS if key in record.fields)
    return next(given, None) or tagged_key(record.fields) or TOKEN_KEYS[0]


def _tags(record: Record, key: str, spelling: Spelling, length: int) -> list[str] | None:
    """None for a row that is not labelled, which Hugging Face marks with -1."""
    values = record.items(key) and flattened(record.fields, key)
    if record.fields.get(key) is None or (values and all(value == -1 for value in values)):
        return None
    if len(values) != length:
        cause = tr('there are {length} tokens but {count} "{key}". Correct the row.')
        raise record.error(cause, length=length, count=len(values), key=key)
    for value in () if spelling.numbered else (each for each in values if type(each) is not str):
        if type(value) is not int:
            raise not_a_tag(record.file, record.line, value)
        cause = tr(
            '"{key}" holds numbers, and the file does not name them. List the tags from 0 up, as '
            "in {option}."
        )
        raise record.error(cause, key=key, option=Option("tag_names", "O,B-PER,I-PER"))
    return spelling.tags(list(map(str, values)), record.file, repeat(record.line))


def _pos(record: Record, word_keys: Sequence[str], names: TagNames) -> list[str] | None:
    for key in (key for key in POS_KEYS if key in word_keys):
        known: dict[Any, str] = dict(enumerate(names.get(key, ())))
        values = flattened(record.fields, key)
        return [known.get(v, str(v)) if type(v) is int else str(v) for v in values]
    return None


def _words(record: Record, token_key: str) -> tuple[list[str], list[int]]:
    """The words, and the edges of their sentences."""
    if token_key not in record.fields:
        cause = tr(
            'there is no "{key}" key, only {keys}. Name the key that holds the tokens with '
            "{option}."
        )
        keys = shown(list(record.fields))
        raise record.error(cause, key=token_key, keys=keys, option=Option("text_key"))
    given, words = record.items(token_key), flattened(record.fields, token_key)
    if not all(isinstance(word, str) for word in words):
        cause = tr('each of "{token_key}" must be text: {words}.')
        raise record.error(cause, token_key=token_key, words=shown(words))
    lengths = [len(words)] if words is given or not given else map(len, given)
    return words, list(accumulate(filter(None, lengths), initial=0))


def read(records: Records, mapping: TagKeys, reading: Reading) -> Iterator[Document]:
    is_guessed = any(map(is_guess_key, mapping.tags))
    for record in map(spread_out, records):
        token_key = mapping.tokens or token_key_of(record)
        words, edges = _words(record, token_key)
        lists = (k for k, v in record.fields.items() if k != token_key and isinstance(v, list))
        word_keys = [key for key in lists if len(flattened(record.fields, key)) == len(words)]
        given = {key: _tags(record, key, each, len(words)) for key, each in mapping.tags.items()}
        tags = {key: each for key, each in given.items() if each is not None}
        text, pos = TokenText(reading), _pos(record, word_keys, records.tag_names)
        for start, end in pairwise(edges):
            own = {key: each[start:end] for key, each in tags.items()}
            text.add(words[start:end], own, record.line, pos and pos[start:end])
        meta = record.meta({token_key, *mapping.tags, *word_keys})
        labelled = bool(tags) if mapping.tags else not words and bool(word_keys)
        yield text.builder(record.id(), record.file, record.line, meta, labelled).build(is_guessed)
