"""Reads CoNLL columns: a token to a line, a blank line between sentences."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from tagloom.corpus.account import SpanEvent
from tagloom.corpus.formats.columns import DOCUMENT_START, NO_TAG, Layout, find_layout
from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.source import bad_input, read_lines, shown
from tagloom.corpus.formats.tokens import TAG, TAG_HELP, TokenText
from tagloom.corpus.model import Document
from tagloom.corpus.tags import OUTSIDE, tags_to_spans

Rows = dict[int, list[str]]  # a sentence's cells, by line


def _sentences(path: Path, encoding: str, layout: Layout) -> Iterator[Rows | None]:
    """Each sentence, and None at each document's end."""
    rows: Rows = {}
    for number, line in chain(read_lines(path, encoding), [(0, "-DOCSTART-")]):
        ends_document = DOCUMENT_START.match(line)
        is_blank = not (line.strip(" \t") if layout.width == 1 else line.strip())
        if ends_document or is_blank:
            if rows:
                yield rows
                rows = {}
            if ends_document:
                yield None
        elif number != layout.header_line and (cells := layout.cells(line, bool(rows))):
            rows[number] = cells


def _column(path: Path, rows: Rows, index: int, width: int) -> list[str]:
    for number, cells in rows.items():
        if len(cells) <= index:
            message = f"{shown(' '.join(cells))} has {len(cells)} of the file's {width} columns."
            raise bad_input(path, number, f"{message} Add what is missing, or remove the line.")
    return [cells[index] for cells in rows.values()]


def _legal_tags(path: Path, rows: Rows, cells: list[str], layout: Layout) -> list[str]:
    tags = []
    for number, cell in zip(rows, cells, strict=True):
        if cell in (OUTSIDE, NO_TAG):
            tags.append(OUTSIDE)
        elif TAG.fullmatch(cell):
            tags.append(cell)
        elif layout.bare_labels and cell:
            tags.append(f"I-{cell}")
        else:
            raise bad_input(
                path,
                number,
                f"{shown(cell)} is not a tag. {TAG_HELP} Correct it, or name another column "
                "with --tag-column.",
            )
    return tags


def read(path: Path, options: ReadOptions, account: list[SpanEvent]) -> Iterator[Document]:
    layout = find_layout(path, options)
    text, labelled, count = TokenText(options.language), False, 0
    for rows in _sentences(path, options.encoding, layout):
        if rows is None:
            if text.sentences:
                count += 1
                blank = Document(count, "", file=str(path), line=text.sentences[0].line)
                yield text.document(blank, labelled, account)
            text, labelled = TokenText(options.language), False
            continue
        tags = []
        if layout.tag is not None:
            cells = _column(path, rows, layout.tag, layout.width)
            labelled = labelled or set(cells) != {NO_TAG}
            tags = _legal_tags(path, rows, cells, layout)
        words = [word or " " for word in _column(path, rows, layout.token, layout.width)]
        pos = None if layout.pos is None else _column(path, rows, layout.pos, layout.width)
        lines = list(rows)
        text.add(words, tags_to_spans(tags), lines[0], pos, word_lines=lines)
