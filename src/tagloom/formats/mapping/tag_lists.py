"""Reads records of tokens and tags, as Hugging Face data sets have them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise
from typing import Any

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.containers.records import Record, Records
from tagloom.formats.detect.records import TOKEN_KEYS
from tagloom.formats.mapping.span_items import is_guess_key
from tagloom.formats.mapping.tag_spelling import (
    TAG_HELP,
    Spelling,
    choose_layers,
    holds_typed_tags,
    spans_of,
)
from tagloom.formats.mapping.tokens import TokenText
from tagloom.formats.mapping.word_lists import flattened, holds_tag_numbers, spread, tagged_key
from tagloom.formats.options import listed
from tagloom.formats.reading import SAMPLED_DOCUMENTS, Reading
from tagloom.text.document import Document
from tagloom.text.tags import OUTSIDE, TAG

Names = Mapping[str, Sequence[str]]  # for each key, what its whole numbers stand for

_USUAL_TAG_KEYS = ("ner_tags", "ner", "tags", "labels")
_POS_KEYS = ("pos_tags", "pos", "upos")


def _spread(record: Record) -> Record:
    fields = spread(record.fields)
    return record if fields is record.fields else replace(record, fields=fields)


def _token_key(record: Record, chosen: str | None) -> str:
    given = (key for key in TOKEN_KEYS if key in record.fields)
    return chosen or next(given, None) or tagged_key(record.fields) or TOKEN_KEYS[0]


def _may_be_tags(key: str, cells: Counter[str], is_numbered: bool, names: Names) -> bool:
    if key in _POS_KEYS:
        return False
    if key in names:
        return holds_typed_tags(Counter(names[key])) or all(map(TAG.fullmatch, names[key]))
    if is_numbered:
        return holds_tag_numbers(key)
    return any(map(TAG.fullmatch, cells)) or holds_typed_tags(cells)


def _with_layers(
    first: Record, tags: Mapping[str, Sequence[str] | None], main: str, reading: Reading
) -> list[str]:
    """`main` and the keys that share its labels. A key of unnamed numbers has None for tags."""
    known = {k: v for k, v in tags.items() if k == main or (v and not is_guess_key(k))}
    chosen, others = choose_layers({k: v or () for k, v in known.items()}, main, reading.options)
    if others := others + [key for key in tags if key not in known]:
        reading.notify("other_tags", others=", ".join(others), option="tag_column")
    if others := [key for key in others if "chunk" not in key and not is_guess_key(key)]:
        cause = tr('"{key}" has no spans, but another key has. Read it with {option}.')
        reading.suspect(first.error(cause, key=main, option=Option("tag_column", others[0])))
    return chosen


def _layers(sample: Sequence[Record], names: Names, reading: Reading) -> dict[str, Spelling]:
    """The keys whose tags are to be read."""
    options = reading.options
    columns: dict[str, list[Any]] = {}
    for record in sample:
        token_key = _token_key(record, options.text_key)
        for key in (key for key in record.fields if key != token_key):
            columns.setdefault(key, []).extend(flattened(record.fields, key))
    cells = {key: Counter(map(str, values)) for key, values in columns.items() if values}
    numbered = {key for key in cells if type(columns[key][0]) is int}
    keys = [key for key in cells if _may_be_tags(key, cells[key], key in numbered, names)]
    usual = (
        [key for key in keys if key in _USUAL_TAG_KEYS]
        or [key for key in keys if not is_guess_key(key)]
        or keys
        or [key for key in _USUAL_TAG_KEYS[:2] if key in cells]
    )
    chosen = listed(options.tag_column)
    offers = [Option("tag_column", key) for key in keys or ["KEY"]]
    if sample and (absent := [key for key in chosen if key not in columns]):
        cause = tr("there is no key {key}. Choose with {offers}.")
        raise sample[0].error(cause, key=shown(absent[0]), offers=offers)
    if not chosen and usual[1:]:
        cause = tr("several keys hold tags. Choose with {offers}, or read them all with {all}.")
        raise sample[0].error(cause, offers=offers, all=Option("tag_column", ",".join(usual)))

    def spelling_of(key: str) -> Spelling:
        given = options.tag_names if key in (chosen or usual) else None
        return Spelling(cells.get(key, Counter()), given or names.get(key))

    if not chosen and usual:
        tags: dict[str, list[str] | None] = dict.fromkeys([*keys, *usual])
        for key in tags:
            if (spelling := spelling_of(key)).numbered or key not in numbered:
                tags[key] = [spelling[str(cell)] or OUTSIDE for cell in columns[key]]
        chosen = _with_layers(sample[0], tags, usual[0], reading)
    if chosen:
        reading.explain("tags_under", keys=", ".join(chosen))
    return {key: spelling_of(key) for key in chosen}


def _tags(record: Record, key: str, spelling: Spelling, length: int) -> list[str] | None:
    """None for a row that is not labelled, which Hugging Face marks with -1."""
    values = record.items(key) and flattened(record.fields, key)
    if record.fields.get(key) is None or (values and all(value == -1 for value in values)):
        return None
    if len(values) != length:
        raise record.error(
            tr(
                'there are {length} tokens but {count} "{key}". Correct the row.',
                length=length,
                count=len(values),
                key=key,
            )
        )
    tags = [tag for value in values if (tag := spelling[str(value)])]
    if len(tags) == length and (spelling.numbered or all(type(v) is str for v in values)):
        return tags
    bad = next(
        v for v in values if not spelling[str(v)] or not (spelling.numbered or type(v) is str)
    )
    if type(bad) is not int:
        raise record.error(
            tr(
                '{bad} in "{key}" is not a tag. {help} Correct it.',
                bad=shown(bad),
                key=key,
                help=tr(TAG_HELP),
            )
        )
    if spelling.numbered:
        cause = tr('"{key}" holds {value}, which has no name. List them all with {option}.')
        raise record.error(cause, key=key, value=bad, option=Option("tag_names"))
    raise record.error(
        tr(
            '"{key}" holds numbers, and the file does not name them. List the tags from 0 up, as '
            "in {option}."
        ),
        key=key,
        option=Option("tag_names", "O,B-PER,I-PER"),
    )


def _pos(record: Record, word_keys: Sequence[str], names: Names) -> list[str] | None:
    for key in (key for key in _POS_KEYS if key in word_keys):
        known: dict[Any, str] = dict(enumerate(names.get(key, ())))
        values = flattened(record.fields, key)
        return [known.get(v, str(v)) if type(v) is int else str(v) for v in values]
    return None


def _words(record: Record, token_key: str) -> tuple[list[str], list[int]]:
    """The words, and the edges of their sentences."""
    if token_key not in record.fields:
        raise record.error(
            tr(
                'there is no "{key}" key, only {keys}. Name the key that holds the tokens with '
                "{option}."
            ),
            key=token_key,
            keys=shown(list(record.fields)),
            option=Option("text_key"),
        )
    given, words = record.items(token_key), flattened(record.fields, token_key)
    if not all(isinstance(word, str) for word in words):
        raise record.error(
            tr(
                'each of "{token_key}" must be text: {words}.',
                token_key=token_key,
                words=shown(words),
            )
        )
    lengths = [len(words)] if words is given or not given else map(len, given)
    return [word or " " for word in words], list(accumulate(filter(None, lengths), initial=0))


def _document(
    record: Record, layers: Mapping[str, Spelling], names: Names, reading: Reading
) -> Document:
    token_key = _token_key(record, reading.options.text_key)
    words, edges = _words(record, token_key)
    word_keys = [
        key
        for key, value in record.fields.items()
        if key != token_key
        and isinstance(value, list)
        and len(flattened(record.fields, key)) == len(words)
    ]
    given = {key: _tags(record, key, spelling, len(words)) for key, spelling in layers.items()}
    tags = {key: each for key, each in given.items() if each is not None}
    text, pos = TokenText(reading.options.language), _pos(record, word_keys, names)
    for start, end in pairwise(edges):
        spans = spans_of({key: each[start:end] for key, each in tags.items()}, reading.options)
        text.add(words[start:end], spans, record.line, pos and pos[start:end])
    meta = record.meta({token_key, *layers, *word_keys})
    blank = Document(record.id(), "", meta=meta, file=record.file, line=record.line)
    labelled = bool(tags) if layers else not words and bool(word_keys)
    document = text.document(blank, labelled, reading.account)
    return reading.guessed(document) if any(map(is_guess_key, layers)) else document


def _count_lists(record: Record) -> int:
    return sum(bool(value) and type(value) is list for value in record.fields.values())


def read(records: Records, reading: Reading) -> Iterator[Document]:
    looked_at = map(_spread, () if reading.options.text_only else records.search())
    telling = (each for each in looked_at if _count_lists(each) > 1)
    layers = _layers(list(islice(telling, SAMPLED_DOCUMENTS)), records.tag_names, reading)
    for record in records:
        yield _document(_spread(record), layers, records.tag_names, reading)
