"""Applies `TagColumns` to rows that each hold a word: CoNLL's lines, or a table's rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.clues import NO_TAG
from tagloom.formats.containers.conll import DOCUMENT_START, DocumentStart, WordRow
from tagloom.formats.containers.files import bad_input, name_of, shown
from tagloom.formats.containers.table import Table
from tagloom.formats.mapping.mappings import TagColumns
from tagloom.formats.mapping.tokens import TokenText
from tagloom.formats.reading import Reading
from tagloom.text.document import Document
from tagloom.text.tags import OUTSIDE

_STOPS = frozenset([".", "!", "?", "。", "．", "！", "？"])
_CLOSERS = frozenset([*")]”’」』）", *_STOPS])
_LONGEST_SENTENCE = 250


@dataclass(frozen=True, slots=True)
class Block:
    """A sentence's rows, and their lines."""

    document: DocumentStart
    lines: list[int]
    rows: list[list[str]]

    def column(self, path: Path, index: int) -> list[str]:
        try:
            return [row[index] for row in self.rows]
        except IndexError:
            line, row = next(r for r in zip(self.lines, self.rows, strict=True) if not r[1][index:])
            cause = tr(
                "{row} has only {count} of the file's columns. Add what is missing, or remove the "
                "line."
            )
            raise bad_input(path, line, cause, row=shown(" ".join(row)), count=len(row)) from None

    def tags(self, path: Path, mapping: TagColumns) -> dict[int, list[str]]:
        spellings = mapping.tags.items()
        return {at: each.tags(self.column(path, at), path, self.lines) for at, each in spellings}


def blocks_of(rows: Iterable[WordRow], numbering: int | None = None) -> Iterator[Block]:
    """A sentence ends at an empty row, at a new document, or where its number changes."""
    block = Block(DocumentStart(), [], [])
    at = None if numbering is None else slice(numbering, numbering + 1)
    for line, row in chain(rows, [(0, list[str]())]):
        cells = row if isinstance(row, list) else None
        if block.rows and (not cells or (at and cells[at] != block.rows[-1][at])):
            yield block
            block = Block(block.document, [], [])
        if cells:
            block.lines.append(line)
            block.rows.append(cells)
        elif isinstance(row, DocumentStart):
            block = Block(row, [], [])


def table_rows(table: Table, mapping: TagColumns) -> Iterator[WordRow]:
    groups, name, number = (mapping.sentence, mapping.document), None, ""
    top = [] if mapping.has_header else [(table.line, table.header)]
    for line, given in chain(top, table.rows()):
        cells = [cell.strip(" ") for cell in given]
        if "\n" in (word := cells[mapping.word]).strip():
            cause = tr(
                "the word {word} runs over several lines. A quotation mark as a word is written "
                '"""".'
            )
            raise bad_input(table.path, line, cause, word=shown(word))
        if mapping.document is not None and cells[mapping.document] not in ("", name):
            yield line, DocumentStart(name := cells[mapping.document])
        if mapping.sentence is not None:  # the number may stand on a row of its own
            cells[mapping.sentence] = number = cells[mapping.sentence] or number
        if DOCUMENT_START.match(word):
            yield line, DocumentStart(name)
        elif word or any(cell for at, cell in enumerate(cells) if at not in groups):
            yield line, cells
        elif mapping.sentence is None:
            yield line, []


def _cut(path: Path, block: Block, mapping: TagColumns, reading: Reading) -> Iterator[Block]:
    """Cuts after a full stop, or at a great length, but never inside a span."""
    words, columns = block.column(path, mapping.word), block.tags(path, mapping).values()
    start, stopped = 0, False
    for at, word in enumerate(words):
        is_due = (stopped and word not in _CLOSERS) or at - start >= _LONGEST_SENTENCE
        if is_due and all(tags[at][0] in "OBSU" or tags[at - 1] == OUTSIDE for tags in columns):
            reading.notify("sentences_cut")
            yield replace(block, lines=block.lines[start:at], rows=block.rows[start:at])
            start = at
        stopped = word in _STOPS or (stopped and word in _CLOSERS)
    yield replace(block, lines=block.lines[start:], rows=block.rows[start:])


def read(
    path: Path, rows: Iterable[WordRow], mapping: TagColumns, reading: Reading
) -> Iterator[Document]:
    blocks = blocks_of(rows, mapping.sentence)
    if mapping.is_unbroken:
        blocks = (part for block in blocks for part in _cut(path, block, mapping, reading))
    for number, (start, group) in enumerate(groupby(blocks, lambda each: each.document), 1):
        text, labelled = TokenText(reading), False
        for block in group:
            tags, lines = block.tags(path, mapping), block.lines
            labelled = labelled or any(row[at] != NO_TAG for at in tags for row in block.rows)
            pos = None if mapping.pos is None else block.column(path, mapping.pos)
            line = lines[0] if lines[1:] and lines[0] == lines[-1] else lines
            text.add(block.column(path, mapping.word), tags, line, pos)
        first = text.sentences[0].line
        builder = text.builder(start.name or number, name_of(path), first, {}, labelled)
        yield builder.build(start.is_guessed or mapping.is_guessed)
