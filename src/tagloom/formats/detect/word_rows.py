"""Proposes a mapping for a table that has a word on each row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tagloom.formats.clues import WORD_NAMES, is_guess_key, is_typed, role_of, words_of
from tagloom.formats.containers.conll import DOCUMENT_START
from tagloom.formats.containers.delimited import folded
from tagloom.formats.containers.table import Table
from tagloom.formats.detect.conll import SAMPLE_LINES, counts_up, numbers_sentences
from tagloom.formats.detect.tags import for_rows
from tagloom.formats.mapping.mappings import TagColumns
from tagloom.formats.mapping.tag_spelling import Spelling, holds_typed_tags, may_hold_tags
from tagloom.formats.reading import Reading
from tagloom.text.tags import OUTSIDE

_SENTENCE_NAME = re.compile(r"(?i)sent|^文|utterance|^(line|text|row)[ _]?(id|no|#)")
_DOCUMENT_NAME = re.compile(r"(?i)doc|file|article|report|文書|記事")
_TAG_WORDS = frozenset({"ner", "ne", "tags", "bio", "iob", "entity"})


def _plain(name: str) -> str:
    return folded(name).removesuffix("s")


def _word_column(
    table: Table, names: Sequence[str], columns: Sequence[Sequence[str]], wanted: str | None
) -> int | None:
    if wanted:
        return table.find(wanted)
    plain = list(map(_plain, names))
    if named := [plain.index(name) for name in WORD_NAMES if name in plain]:
        return named[0]
    for index, cells in enumerate(columns):
        is_count = counts_up(cells) or numbers_sentences(cells)
        if (
            not is_count
            and not (names and _SENTENCE_NAME.search(names[index]))
            and not holds_typed_tags(Counter(cells))
        ):
            return index
    return None


def is_prose(cells: Sequence[str]) -> bool:
    """Whether a column holds texts, and not words."""
    return sum(" " in cell or len(cell) > 25 or "。" in cell[3:] for cell in cells) * 2 > len(cells)


def _is_tag_column(name: str, cells: Counter[str], has_words: bool, reading: Reading) -> bool:
    """Labels with no B- or I- could be a text's class, unless a column is named for words."""
    if holds_typed_tags(cells, reading.options.tag_names) or cells.keys() == {OUTSIDE}:
        return True
    words = words_of(name)
    if "pos" in words or not (role_of(name) == "label" or words & _TAG_WORDS):
        return False
    is_legal = all(map(Spelling(cells).__getitem__, cells))
    return OUTSIDE in cells or (has_words and (is_legal or may_hold_tags(cells)))


def _group_columns(
    names: Sequence[str], columns: Sequence[Sequence[str]], taken: Sequence[int]
) -> tuple[int | None, int | None]:
    """The columns that number the sentences and the documents."""
    free = [at for at in range(len(columns)) if at not in taken and any(columns[at])]
    by_name = [at for at in free if names and _SENTENCE_NAME.search(names[at])]
    by_name = [
        at for at in by_name if len(set(columns[at])) < len(columns[at]) or not columns[at][1:]
    ]
    document = next((at for at in free if names and _DOCUMENT_NAME.search(names[at])), None)
    by_value = [
        at for at in free if at < max(taken) and at != document and numbers_sentences(columns[at])
    ]
    return next(iter(by_name or by_value[-1:]), None), document


def _is_tag(cell: str) -> bool:
    return cell == OUTSIDE or (cell[:2] in ("B-", "I-", "S-", "U-") and is_typed(cell))


def _main_column(
    names: Sequence[str], counts: Sequence[Counter[str]], word: int, reading: Reading
) -> tuple[bool, int | None]:
    """Whether any column may hold tags, and the last that can be read without the user's word."""
    has_words = bool(names) and (
        bool(reading.options.text_key) or _plain(names[word]) in set(WORD_NAMES) - {"text"}
    )
    typed = [holds_typed_tags(cells, reading.options.tag_names) for cells in counts]
    tagged = [
        at
        for at, cells in enumerate(counts)
        if at != word and _is_tag_column(names[at] if names else "", cells, has_words, reading)
    ]
    readable = [at for at in tagged if typed[at] or not may_hold_tags(counts[at])]

    def rank(at: int) -> tuple[bool, bool, int]:
        is_guess = bool(names) and is_guess_key(names[at]) and not reading.options.one_tag_column
        return not is_guess, typed[at], at

    return bool(tagged), max(readable, key=rank, default=None)


def word_columns(table: Table, reading: Reading) -> TagColumns | None:
    """None for a table of another kind."""
    options = reading.options
    top = [(table.line, table.header)] if any(map(_is_tag, table.header[1:])) else []
    names = [] if top else table.header
    every = [[cell.strip(" ") for cell in cells] for _, cells in top + table.peek(SAMPLE_LINES)]
    filled = [at for at, cells in enumerate(every) if any(cells)]
    sample = [every[at] for at in filled if not any(map(DOCUMENT_START.match, every[at][:2]))]
    columns = list(zip(*sample, strict=True))[:100]
    word = _word_column(table, names, columns, options.text_key)
    if word is None or word >= len(columns) or is_prose(columns[word]):
        return None
    counts = list(map(Counter, columns))
    is_tagged, main = _main_column(names, counts, word, reading)
    if not is_tagged and options.tag_column is None:
        return None
    mapping = for_rows(table.path, sample, counts, names, word, main, reading)
    sentence, document = _group_columns(names, columns, [word, *mapping.tags])
    has_gaps = filled[-1] - filled[0] >= len(filled)
    return replace(
        mapping,
        pos=None if mapping.pos in (sentence, document) else mapping.pos,
        sentence=sentence,
        document=document,
        is_unbroken=sentence is None and not has_gaps,
        has_header=not top,
    )
