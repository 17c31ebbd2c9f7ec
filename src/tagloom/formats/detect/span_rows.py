"""Records that are each one span, and repeat its text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tagloom.core.translation import tr
from tagloom.formats.clues import is_span_key, role_of, text_rank, whole_number, words_of
from tagloom.formats.containers.records import GUESSED, Record, Records
from tagloom.formats.containers.table import unguarded
from tagloom.formats.mapping.span_items import LINE
from tagloom.formats.mapping.span_lists import PHRASE_GAP
from tagloom.formats.mapping.text_choice import candidates_in, certain, question
from tagloom.formats.options import ReadOptions
from tagloom.text.details import unspelled

Rows = Sequence[Mapping[str, Any]]

_ROWS = "(rows)"  # the key that a text's spans are gathered under
_PLACES = ("start", "end", "length", "range")
_PHRASE_WORDS = frozenset({"span", "word", "value", "name", "語句", "表現", "用語", "単語"})
# The first and the last column of what `tag` writes. A number parts them from the user's own.
_RECORD, _ATTRIBUTES = (re.compile(rf"{name}( \(\d+\))?") for name in ("record", "attributes"))
_OWN_ROLES = ("label", "phrase", "start", "end", "score")
_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]*)?([eE]\+?0?[0-9])?")


def _value(name: str, value: object) -> object:
    """A table's cells are text, and pandas writes 4 as 4.0."""
    if not isinstance(value, str):
        return value
    is_number = role_of(name) in (*_PLACES, "score") and _NUMBER.fullmatch(value.strip())
    return float(value) if is_number else value.strip()


def _cells(rows: Rows, key: str) -> list[object]:
    return [cell for row in rows if (cell := _value(key, row.get(key))) not in ("", None)]


def text_key_of(rows: Rows) -> str | None:
    """The longest of the keys that are named as a text is, or else of them all."""

    def rank(key: str) -> tuple[int, bool, int]:
        length = sum(len(cell) for cell in _cells(rows, key) if isinstance(cell, str))
        return (
            bool(length),
            bool(text_rank(key))
            and role_of(key) in (None, "quote", "sentence")
            and length * 3 > longest,
            length,
        )

    keys = [key for key in rows[0] if key != "id"] if rows else []
    longest = max((sum(len(str(cell)) for cell in _cells(rows, key)) for key in keys), default=0)
    return max(keys, key=rank, default=None)


def phrase_keys(rows: Rows, text: str) -> list[str]:
    """Those whose cells are, nearly always, parts of the row's text."""
    hits: dict[str, list[bool]] = {}
    whole = ""
    for row in rows:
        whole = str(row.get(text) or whole)
        folded = whole.casefold()
        for key, cell in row.items():
            if (
                isinstance(cell, str)
                and (cell := cell.strip())
                and cell.casefold() != folded.strip()
            ):
                parts = [part for line in cell.splitlines() for part in PHRASE_GAP.split(line)]
                hits.setdefault(key, []).append(
                    not cell.isdecimal()
                    and all(p in whole or (p[2:] and p.casefold() in folded) for p in parts)
                )
    found = [key for key, each in hits.items() if sum(each) >= 0.8 * len(each)]
    return [key for key in found if role_of(key) not in ("label", "id")]


def number_keys(rows: Rows) -> list[str]:
    columns = {key: _cells(rows, key) for key in (rows[0] if rows else ())}
    return [
        key
        for key, cells in columns.items()
        if sum(whole_number(cell) is not None for cell in cells) * 2 > len(cells)
    ]


def _span_keys(rows: Rows, text: str) -> list[str]:
    """The keys that make a span of each row; none for rows of another kind."""
    keys = [key for key in rows[0] if key != text]
    phrases = phrase_keys(rows, text)
    places = [key for key in number_keys(rows) if role_of(key) in _PLACES]
    labels = [key for key in keys if role_of(key) == "label"]
    labels = labels or [k for k in keys if "entity" in words_of(k) and k not in (*phrases, *places)]
    if len(places) < 2:
        places = []
        phrases = [
            k
            for k in phrases
            if role_of(k) == "quote" or is_span_key(k) or words_of(k) & _PHRASE_WORDS
        ]
    if not labels or not (places or phrases):
        return []
    return [*places, *phrases, *labels, *(key for key in keys if role_of(key) == "score")]


def _check_text_key(file: str, rows: Rows, text: str, keys: Sequence[str]) -> None:
    """Phrases show which column their text is in. Offsets alone may fit a second text too."""
    if set(keys).isdisjoint(phrase_keys(rows, text)):
        others = [each for each in candidates_in(rows) if each.name not in keys]
        texts = [each for each in others if each.is_prose or each.name == text]
        if texts[1:] and ((chosen := certain(texts)) is None or chosen.name != text):
            raise question(file, 0, texts)


def _check_one_span(record: Record, keys: Sequence[str]) -> None:
    """start1 and start2, as against start_char and start_token."""
    by_words: dict[frozenset[str], str] = {}
    for key in keys:
        if words_of(key) and (first := by_words.setdefault(words_of(key), key)) != key:
            cause = tr(
                "{first!r} and {key!r} seem to belong to different spans. Give each span a row of "
                "its own, and repeat the text."
            )
            raise record.error(cause, first=first, key=key)


def _tags_own_keys(fields: Mapping[str, Any]) -> tuple[str | None, str | None]:
    """In a table that `tag` wrote, the keys of a record's number and of a span's attributes."""
    keys = list(fields)
    if GUESSED not in keys or not _RECORD.fullmatch(keys[0]):
        return None, None
    return keys[0], next(filter(_ATTRIBUTES.fullmatch, keys[keys.index(GUESSED) :]), None)


def _tags_own_layout(rows: Rows) -> tuple[str, list[str]] | None:
    """In a table that `tag` wrote, the key of the text and those of a span.

    The user's own columns come along, and may quote the text or be named as a span's are.
    """
    names = list(widest := max(rows, key=len, default={}))
    if _tags_own_keys(widest)[0] is None or (last := names.index(GUESSED)) <= len(_OWN_ROLES):
        return None
    own = names[last - len(_OWN_ROLES) : last]
    if not all(map(str.startswith, own, _OWN_ROLES)):
        return None
    _, phrase, start, end, _ = own

    def quotes(key: str) -> int:
        places = ([whole_number(_value(e, row.get(e))) for e in (start, end)] for row in rows)
        cut = (unguarded(row.get(key))[a:b] for row, (a, b) in zip(rows, places, strict=True))
        return sum(
            bool(part) and part == row.get(phrase) for part, row in zip(cut, rows, strict=True)
        )

    text = max(names[1 : names.index(own[0])], key=quotes, default=None)
    return (text, own) if text is not None and quotes(text) else None


def _by_text(records: Iterable[Record], text: str, keys: Sequence[str]) -> Iterator[Record]:
    """A record for each text, with its rows as spans. A merged cell leaves the next ones blank."""
    given = list(records)
    if not given:
        return
    _check_one_span(given[0], keys)
    number, attributes = _tags_own_keys(max((each.fields for each in given), key=len))
    if number and given[0].file.lower().endswith(".csv"):
        for record in given:
            record.fields.update(
                {k: unguarded(v) for k, v in record.fields.items() if type(v) is str}
            )
    rows: list[tuple[Record, str, str]] = []
    for record in given:
        if str(record.fields.get(text, "")).strip() or not rows or number:
            identity = record.fields.get(number or "id")
            rows.append((record, str(record.fields.get(text)), str(identity)))
        else:
            rows.append((record, *rows[-1][1:]))
    # An id that never repeats numbers the rows, and says nothing about their texts.
    by_id = number or len({identity for *_, identity in rows}) < len(rows)
    texts: dict[object, Record] = {}
    of_spans = {*keys, attributes}
    for record, content, identity in rows:
        group = (content, by_id and identity)
        if group not in texts:
            fields = {k: v for k, v in record.fields.items() if k not in of_spans}
            texts[group] = replace(record, fields=fields | {_ROWS: []}, number=len(texts) + 1)
        span = {key: _value(key, record.fields.get(key)) for key in keys}
        if any(value not in ("", None) for value in span.values()):
            if attributes and (cell := record.fields.get(attributes)):
                span["attributes"] = dict(map(unspelled, str(cell).split("; ")))
            texts[group].fields[_ROWS].append(span | {LINE: record.line})
    yield from texts.values()


def gathered_by_text(
    records: Records, rows: Rows, options: ReadOptions, named: Sequence[str] = ()
) -> tuple[Records, ReadOptions] | None:
    """The records of texts, and the options that read them. None unless each row is one span.

    `rows` are a sample, and `named` the keys of a span that the user gave.
    """
    if rows and {GUESSED, "head_label", "tail_label"} <= rows[0].keys():
        cause = tr(
            "this table has a row for each relation, so it lacks the spans that are not linked. "
            "Run `tagloom tag` without --by-relation, and use that output."
        )
        raise next(records.peek()).error(cause)
    own = None if named else _tags_own_layout(rows)
    text = options.text_key or (own[0] if own else text_key_of(rows)) or "text"
    if own:
        keys = own[1]
    else:
        keys = [*named, *phrase_keys(rows, text)[:1]] if named else _span_keys(rows, text)
    if not (keys := list(dict.fromkeys(keys))):
        return None
    if not (options.text_key or own):
        _check_text_key(next(records.peek()).file, rows, text, keys)
    fields = ",".join(named) or options.span_fields
    settled = replace(options, text_key=text, spans_key=_ROWS, span_fields=fields)
    return Records(lambda: _by_text(records.search(), text, keys)), settled
