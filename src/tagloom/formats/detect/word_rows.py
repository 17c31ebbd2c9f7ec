"""Reads a table that has a word on each row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from tagloom.core.translation import tr
from tagloom.formats.containers.delimited import Row, folded
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.table import Table
from tagloom.formats.detect.conll import (
    DOCUMENT_START,
    SAMPLE_LINES,
    counts_up,
    numbers_sentences,
)
from tagloom.formats.mapping.span_items import is_guess_key, role_of, words_of
from tagloom.formats.mapping.tag_spelling import Spelling, holds_typed_tags, is_typed, may_hold_tags
from tagloom.formats.mapping.word_lists import WORD_NAMES
from tagloom.formats.mapping.word_rows import Block, documents_of, find_roles
from tagloom.formats.reading import Reading
from tagloom.text.document import Document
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


def _blocks(
    table: Table, rows: Iterable[Row], word: int, sentence: int | None, document: int | None
) -> Iterator[Block]:
    lines: list[int] = []
    held: list[list[str]] = []
    place, name, number = 0, None, None
    for line, given in rows:
        cells = [cell.strip(" ") for cell in given]
        if "\n" in cells[word].strip():
            cause = tr(
                "the word {word} runs over several lines. A quotation mark as a word is written "
                '"""".',
                word=shown(cells[word]),
            )
            raise bad_input(table.path, line, cause)
        is_mark = bool(DOCUMENT_START.match(cells[word]))
        new_name = cells[document] if document is not None and cells[document] else name
        new_number = cells[sentence] if sentence is not None and cells[sentence] else number
        is_blank = not any(cell for at, cell in enumerate(cells) if at not in (sentence, document))
        is_break = (
            (is_blank and sentence is None) or is_mark or (new_name, new_number) != (name, number)
        )
        if is_break and held:
            yield Block(lines, held, (place, name, False))
            lines, held = [], []
        place, name, number = place + is_mark, new_name, new_number
        if not is_blank and not is_mark:
            lines.append(line)
            held.append(cells)
    if held:
        yield Block(lines, held, (place, name, False))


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
        is_guess = bool(names) and is_guess_key(names[at]) and not reading.options.one_layer
        return not is_guess, typed[at], at

    return bool(tagged), max(readable, key=rank, default=None)


def read(table: Table, reading: Reading) -> Iterator[Document] | None:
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
    roles = find_roles(table.path, sample, counts, names, word, main, reading)
    sentence, document = _group_columns(names, columns, [word, *roles.tags])
    has_gaps = filled[-1] - filled[0] >= len(filled)
    pos = None if roles.pos in (sentence, document) else roles.pos
    roles = replace(roles, pos=pos, unbroken=sentence is None and not has_gaps)
    blocks = _blocks(table, chain(top, table.rows()), word, sentence, document)
    return reading.with_distinct_ids(documents_of(table.path, blocks, roles, reading))
