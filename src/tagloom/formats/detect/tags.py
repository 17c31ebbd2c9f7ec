"""Proposes which columns or keys hold the tags of a file that gives its text word by word."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.clues import NO_TAG, is_guess_key, is_tag_key
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.records import Record, Records, TagNames
from tagloom.formats.mapping.mappings import TagColumns, TagKeys
from tagloom.formats.mapping.tag_lists import POS_KEYS, spread_out, token_key_of
from tagloom.formats.mapping.tag_spelling import TAG_HELP, Spelling, holds_typed_tags, may_hold_tags
from tagloom.formats.mapping.word_lists import flattened
from tagloom.formats.options import ReadOptions, is_number, listed
from tagloom.formats.reading import SAMPLED_DOCUMENTS, Reading
from tagloom.text.tags import OUTSIDE, TAG, UNTYPED_LABEL, tags_to_spans

Key = TypeVar("Key", int, str)  # a column from 0, or a key

_USUAL_KEYS = ("ner_tags", "ner", "tags", "labels")
_CHUNKS = frozenset(
    ["NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"]
)
_BRACKET = re.compile(r"\(\w+\*")
_MOST_PARTS_OF_SPEECH = 400


def _read_together(
    columns: Mapping[Key, Sequence[str]], main: Key, options: ReadOptions
) -> tuple[list[Key], list[Key]]:
    """The columns to read, and the others that hold spans, from a sample of each one's tags.

    A column that shares labels with `main` holds more of its spans, such as nested ones, unless
    the two are versions of the same spans, as gold and predicted tags are.
    """
    spans = {key: set(tags_to_spans(tags)) for key, tags in columns.items()}
    labels = {key: {span.label for span in found} - {UNTYPED_LABEL} for key, found in spans.items()}

    def adds_to_main(key: Key) -> bool:
        alike, fewer = spans[key] & spans[main], min(len(spans[key]), len(spans[main]))
        shares = labels[key] & labels[main] - _CHUNKS
        return bool(shares) and not options.one_tag_column and len(alike) * 10 < fewer

    chosen = [key for key in columns if key == main or adds_to_main(key)]
    return chosen, [key for key in columns if key not in chosen and spans[key]]


def _numbers(columns: Iterable[int]) -> str:
    return ",".join(str(at + 1) for at in columns)


def _may_be_tags(key: str, cells: Counter[str], is_numbered: bool, names: TagNames) -> bool:
    if key in POS_KEYS:
        return False
    if key in names:
        return holds_typed_tags(Counter(names[key])) or all(map(TAG.fullmatch, names[key]))
    if is_numbered:
        return is_tag_key(key)
    return any(map(TAG.fullmatch, cells)) or holds_typed_tags(cells)


def _has_several_lists(record: Record) -> bool:
    return sum(bool(value) and type(value) is list for value in record.fields.values()) > 1


def for_records(records: Records, reading: Reading, options: ReadOptions) -> TagKeys:
    names = records.tag_names
    looked_at = map(spread_out, () if options.text_only else records.search())
    if not (sample := list(islice(filter(_has_several_lists, looked_at), SAMPLED_DOCUMENTS))):
        named = {key: Spelling(Counter()) for key in listed(options.tag_column)}
        return TagKeys(named, options.text_key)
    columns: dict[str, list[Any]] = {}
    for record in sample:
        token_key = options.text_key or token_key_of(record)
        for key in (key for key in record.fields if key != token_key):
            columns.setdefault(key, []).extend(flattened(record.fields, key))
    cells = {key: Counter(map(str, values)) for key, values in columns.items() if values}
    numbered = {key for key in cells if type(columns[key][0]) is int}
    keys = [key for key in cells if _may_be_tags(key, cells[key], key in numbered, names)]
    by_people = [key for key in keys if not is_guess_key(key)]
    usual = [key for key in keys if key in _USUAL_KEYS] or by_people or keys
    usual = usual or [key for key in _USUAL_KEYS[:2] if key in cells]
    chosen = reading.choose("tag_column", usual, keys, columns, sample[0].place)
    spellings = {
        key: Spelling(
            cells.get(key, Counter()), (key in chosen and options.tag_names) or names.get(key)
        )
        for key in [*keys, *chosen]
    }
    if chosen and options.tag_column is None:
        main = chosen[0]
        readable = [key for key in by_people if spellings[key].numbered or key not in numbered]
        tags = {
            key: [spelling[str(cell)] or OUTSIDE for cell in columns[key]]
            for key, spelling in spellings.items()
            if key in (main, *readable)
        }
        chosen, others = _read_together(tags, main, options)
        if others := others + [key for key in keys if key not in tags]:
            reading.notify("other_tags", others=", ".join(others), option="tag_column")
        if others := [key for key in others if "chunk" not in key and key in by_people]:
            cause = tr('"{key}" has no spans, but another key has. Read it with {option}.')
            option = Option("tag_column", others[0])
            reading.suspect(sample[0].error(cause, key=main, option=option))
    return TagKeys({key: spellings[key] for key in chosen}, options.text_key)


def count_columns(rows: Sequence[Sequence[str]], width: int) -> list[Counter[str]]:
    return [Counter([row[at] for row in rows if at < len(row)]) for at in range(min(width, 100))]


def _named_column(path: Path, choice: str, names: Sequence[str], word: int, width: int) -> int:
    folded = [name.strip().casefold() for name in names]
    index = -1
    if choice.casefold() in folded:
        index = folded.index(choice.casefold())
    elif is_number(choice):
        index = int(choice) - 1 if int(choice) > 0 else width + int(choice)
    if not 0 <= index < width or index == word:
        cause = tr(
            "{option} is not a tag column; the file has {width} columns. Give a number from 2, "
            "or -1 for the last."
        )
        raise bad_input(path, 0, cause, option=Option("tag_column", choice), width=width)
    return index


def for_rows(
    path: Path,
    rows: Sequence[Sequence[str]],
    counts: Sequence[Counter[str]],
    names: Sequence[str],
    word: int,
    main: int | None,
    reading: Reading,
) -> TagColumns:
    """From a sample of the rows. `main` is the column of tags to read if none is named."""
    options, width = reading.options, len(counts)
    spellings = {at: Spelling(counts[at], options.tag_names) for at in range(width) if at != word}
    after = [at for at in spellings if at > word or names or options.text_key]
    guessed = {at for at, name in enumerate(names) if is_guess_key(name)}
    tagged = [at for at in after if holds_typed_tags(counts[at], options.tag_names)]
    chosen = [_named_column(path, name, names, word, width) for name in listed(options.tag_column)]
    main = max(tagged, default=None) if main is None else main

    def is_rival(at: int) -> bool:
        """CoNLL-2003's phrase chunks are no labels."""
        labels = {tag[2:] for cell in counts[at] if (tag := spellings[at][cell]) and tag != OUTSIDE}
        has_outside = OUTSIDE in counts[at] or "" in counts[at]
        return at != main and has_outside and at not in guessed and not labels <= _CHUNKS

    def tags_in(at: int) -> list[str]:
        return [(spellings[at][row[at]] if at < len(row) else None) or OUTSIDE for row in rows]

    if chosen:
        others = [] if options.one_tag_column else [at for at in tagged if at not in chosen][-1:]
    elif main is not None:
        chosen, others = [main], []
        if rivals := list(filter(is_rival, tagged)):
            tags = {at: tags_in(at) for at in sorted([main, *rivals])}
            chosen, others = _read_together(tags, main, options)
        if unread := [at for at in tagged if at not in chosen]:
            reading.notify("other_tag_columns", numbers=_numbers(unread), option="tag_column")
    else:
        others = []
        _suspect_unnamed_tags(path, {at: counts[at] for at in after}, reading)
    if others:
        cause = tr("column {main} has no spans, but column {others} has. Read it with {option}.")
        values = {"main": _numbers(chosen), "others": _numbers(others)}
        reading.suspect(
            bad_input(path, 0, cause, option=Option("tag_column", values["others"]), **values)
        )
    has_pos = word + 1 < min(chosen or [width]) and _is_pos(counts[word + 1], counts[word])
    return TagColumns(
        word,
        {at: spellings[at] for at in chosen},
        word + 1 if has_pos else None,
        is_guessed=not guessed.isdisjoint(chosen),
    )


def _suspect_unnamed_tags(path: Path, counts: Mapping[int, Counter[str]], reading: Reading) -> None:
    for at, count in reversed(list(counts.items())):
        option = Option("tag_column", at + 1)
        if example := next(filter(_BRACKET.fullmatch, count), None):
            cause = tr(
                "column {number} seems to mark spans with brackets, such as {example}. Those are "
                "not read. {help}"
            )
        elif not may_hold_tags(count):
            continue
        elif all(map(str.isdecimal, count)):
            cause = tr(
                "column {number} seems to hold numbered tags. Name them from 0 up, as in {option}."
            )
            option = Option("tag_names", "O,B-PER,I-PER")
        else:
            cause = tr(
                "column {number} seems to hold tags, such as {example}. Read it with {option}."
            )
        values = {"example": shown(example or count.most_common(2)[1][0]), "help": tr(TAG_HELP)}
        reading.suspect(bad_input(path, 0, cause, number=at + 1, option=option, **values))


def _is_pos(column: Counter[str], words: Counter[str]) -> bool:
    if column.keys() <= {NO_TAG, "-", ""} or all(map(Spelling(Counter()).__getitem__, column)):
        return False
    is_lemma = (column & words).total() * 2 > words.total()
    return len(column) <= _MOST_PARTS_OF_SPEECH and not is_lemma and not holds_typed_tags(column)
