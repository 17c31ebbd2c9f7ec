"""Reads CoNLL columns: a token to a line, a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, read_lines, shown
from tagloom.formats.containers.records import GUESSED
from tagloom.formats.detect.conll import DOCUMENT_START, SAMPLE_LINES, Layout, find_layout
from tagloom.formats.mapping.tag_spelling import holds_typed_tags
from tagloom.formats.mapping.word_rows import Block, count_columns, documents_of, find_roles
from tagloom.formats.reading import Reading
from tagloom.text.document import Document

GUESSED_LINE = f"# {GUESSED} = true"
_JOINERS = ("|", "/", "###", "_")
_NEW_DOCUMENT = re.compile(r"# ?newdoc( id ?=.*)?\s*")
_GAP = re.compile("[ \t]+")


def _blocks(path: Path, encoding: str, layout: Layout) -> Iterator[Block]:
    lines: list[int] = []
    rows: list[list[str]] = []
    document, is_guessed, is_empty = 0, False, True
    for number, line in chain(read_lines(path, encoding), [(0, "")]):
        new_document = _NEW_DOCUMENT.fullmatch(line)
        ends_document = DOCUMENT_START.match(line) or line == GUESSED_LINE or new_document
        if ends_document or layout.is_break(line):
            if rows:
                yield Block(lines, rows, (document, None, is_guessed))
                lines, rows = [], []
            if ends_document:
                # The mark of a guess may stand above the line that names its document.
                is_guessed = line == GUESSED_LINE or bool(new_document and is_guessed and is_empty)
                document, is_empty = document + 1, True
        elif number != layout.header_line and (cells := layout.cells(line, bool(rows))):
            at = layout.sentence
            if at is not None and rows and cells[at : at + 1] != rows[-1][at : at + 1]:
                yield Block(lines, rows, (document, None, is_guessed))
                lines, rows = [], []
            lines.append(number)
            rows.append(cells)
            is_empty = False


def _joiner(lines: Sequence[str]) -> str | None:
    """The mark between a word and its tag, where they are written as one: pump|B-Part."""
    items = [item for line in lines[:500] for item in _GAP.split(line.strip())]
    for joiner in _JOINERS:
        joined = [item.rpartition(joiner)[2] for item in items if joiner in item[1:]]
        if len(joined) * 10 >= len(items) * 9 and holds_typed_tags(Counter(joined)):
            return joiner
    return None


def _joined_blocks(path: Path, encoding: str, joiner: str, by_line: bool) -> Iterator[Block]:
    """A sentence to a line, or else a word to a line."""
    lines: list[int] = []
    rows: list[list[str]] = []
    document = 0
    for number, line in chain(read_lines(path, encoding), [(0, "")]):
        starts_document = line.startswith("-DOCSTART-")
        items = [] if starts_document else list(filter(None, _GAP.split(line)))
        if bad := next((item for item in items if joiner not in item[1:]), None):
            raise bad_input(
                path,
                number,
                tr("{bad} has no {joiner} and tag. Add them.", bad=shown(bad), joiner=joiner),
            )
        lines += [number] * len(items)
        rows += [item.rsplit(joiner, 1) for item in items]
        if rows and (by_line or not items):
            yield Block(lines, rows, (document, None, False))
            lines, rows = [], []
        document += starts_document


def _with_pos_apart(block: Block, joiner: str) -> Block:
    return replace(block, rows=[[*word.rsplit(joiner, 1), tag] for word, tag in block.rows])


def _read_joined(
    path: Path, joiner: str, lines: Sequence[str], reading: Reading
) -> Iterator[Document]:
    by_line = any(_GAP.search(line.strip()) for line in lines)
    blocks = _joined_blocks(path, reading.options.encoding, joiner, by_line)
    sample = list(islice(blocks, 1000))
    blocks = chain(sample, blocks)
    if all(joiner in word[1:] for block in sample for word, _ in block.rows):  # word|POS|tag
        sample = [_with_pos_apart(block, joiner) for block in sample]
        blocks = (_with_pos_apart(block, joiner) for block in blocks)
    rows = [row for block in sample for row in block.rows]
    roles = find_roles(path, rows, count_columns(rows, len(rows[0])), (), 0, None, reading)
    unbroken = not by_line and len(sample) == 1
    return documents_of(path, blocks, replace(roles, unbroken=unbroken), reading)


def read(path: Path, reading: Reading) -> Iterator[Document]:
    sample = list(islice(read_lines(path, reading.options.encoding), SAMPLE_LINES))
    filled = [line for _, line in sample[:1000] if line.strip() and line[:5] != "-DOCS"]
    if joiner := _joiner(filled):
        return _read_joined(path, joiner, filled, reading)
    layout, roles = find_layout(path, sample, reading)
    return documents_of(path, _blocks(path, reading.options.encoding, layout), roles, reading)
