"""Reads tokens and tags, a sentence to a row, from JSON Lines or Parquet."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.detect import TOKEN_KEYS, is_parquet
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.parquet import read_parquet, tag_names_of
from tagloom.corpus.formats.records import Record, read_records
from tagloom.corpus.formats.source import shown
from tagloom.corpus.formats.tokens import TAG, TAG_HELP, TokenText
from tagloom.corpus.model import Document
from tagloom.corpus.tags import tags_to_spans

Names = Mapping[str, Sequence[str]]  # for each key, what its whole numbers stand for

_USUAL_TAG_KEYS = ("ner_tags", "ner", "tags", "labels")
_POS_KEYS = ("pos_tags", "pos", "upos")


def _word_keys(record: Record, token_key: str) -> list[str]:
    """The keys that hold a value for each token."""
    length = len(record.items(token_key))
    return [
        key
        for key, value in record.fields.items()
        if key != token_key and isinstance(value, list) and len(value) == length
    ]


def _may_be_tags(key: str, values: object, names: Names) -> bool:
    if not isinstance(values, list) or key in _POS_KEYS:
        return False
    if key in names:
        return all(map(TAG.fullmatch, names[key]))
    if values and all(type(value) is int for value in values):
        return "tag" in key or "label" in key or key == "ner"
    return any(isinstance(value, str) and TAG.fullmatch(value) for value in values)


def _tag_key(record: Record, token_key: str, names: Names, choice: int | str | None) -> str | None:
    keys = [k for k, v in record.fields.items() if k != token_key and _may_be_tags(k, v, names)]
    if choice is None:
        keys = [key for key in keys if key in _USUAL_TAG_KEYS] or keys
        keys = keys or [key for key in _USUAL_TAG_KEYS[:2] if record.fields.get(key)]
        if len(keys) < 2:
            return next(iter(keys), None)
    elif choice in record.fields:
        return str(choice)
    offers = " or ".join(f"--tag-column {key}" for key in keys) or "--tag-column KEY"
    cause = "several keys hold tags" if choice is None else f"there is no key {shown(choice)}"
    raise record.error(f"{cause}. Choose with {offers} (`tag_column` in params.yaml).")


def _tag(record: Record, key: str, value: object, names: Sequence[str] | None) -> str:
    if type(value) is int:
        if names is None:
            raise record.error(
                f'"{key}" holds numbers, and the file does not name them. List the tags from 0 '
                "up, as in --tag-names O,B-PER,I-PER (`tag_names` in params.yaml)."
            )
        if not 0 <= value < len(names):
            raise record.error(
                f'"{key}" holds {value}, but only 0 to {len(names) - 1} have names. '
                "List them all with --tag-names."
            )
        value = names[value]
    if not isinstance(value, str) or not TAG.fullmatch(value):
        raise record.error(f'{shown(value)} in "{key}" is not a tag. {TAG_HELP} Correct it.')
    return value


def _tags(record: Record, key: str, names: Sequence[str] | None, length: int) -> list[str] | None:
    """None for a row that is not labelled, which Hugging Face marks with -1."""
    values = record.items(key)
    if record.fields.get(key) is None or (values and all(value == -1 for value in values)):
        return None
    if len(values) != length:
        raise record.error(f'there are {length} tokens but {len(values)} "{key}". Correct the row.')
    return [_tag(record, key, value, names) for value in values]


def _pos(record: Record, word_keys: Sequence[str], names: Names) -> list[str] | None:
    for key in (key for key in _POS_KEYS if key in word_keys):
        known: dict[Any, str] = dict(enumerate(names.get(key, ())))
        return [known.get(v, str(v)) if type(v) is int else str(v) for v in record.items(key)]
    return None


def _words(record: Record, token_key: str) -> list[str]:
    if token_key not in record.fields:
        raise record.error(
            f'there is no "{token_key}" key, only {shown(list(record.fields))}. '
            "Name the key that holds the tokens with --text-key."
        )
    words = record.items(token_key)
    if not all(isinstance(word, str) for word in words):
        raise record.error(f'each of "{token_key}" must be text: {shown(words)}.')
    return [word or " " for word in words]


def read(path: Path, options: ReadOptions, account: list[SpanEvent]) -> Iterator[Document]:
    parquet = is_parquet(path)
    names = tag_names_of(path) if parquet else {}
    tag_key = None
    for record in read_parquet(path) if parquet else read_records(path, options.encoding):
        given_keys = (key for key in TOKEN_KEYS if key in record.fields)
        token_key = options.text_key or next(given_keys, TOKEN_KEYS[0])
        words = _words(record, token_key)
        word_keys = _word_keys(record, token_key)
        if words:
            tag_key = tag_key or _tag_key(record, token_key, names, options.tag_column)
        tags: list[str] | None = None if words or not word_keys else []
        if tag_key is not None:
            tags = _tags(record, tag_key, options.tag_names or names.get(tag_key), len(words))
        text = TokenText(options.language)
        if words:
            text.add(words, tags_to_spans(tags or ()), record.line, _pos(record, word_keys, names))
        # Dates, decimals and bytes from Parquet become text, as every writer needs JSON.
        meta = record.meta({token_key, tag_key or token_key, *word_keys})
        meta = json.loads(json.dumps(meta, default=str), parse_constant=lambda _: None)
        blank = Document(record.id(), "", meta=meta, file=record.file, line=record.line)
        yield text.document(blank, tags is not None, account)
