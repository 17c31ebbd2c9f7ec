"""Proposes how the lines of a CoNLL file part into cells, and which cell is the token."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.clues import NO_TAG, is_typed
from tagloom.formats.containers.conll import (
    DOCUMENT_START,
    GAP,
    KEY_COMMENT,
    MECAB_END,
    QUOTED_CELL,
    JoinedLayout,
    Line,
    LineLayout,
    WordRow,
    conll_rows,
    joined_rows,
    split_cells,
    unquoted,
)
from tagloom.formats.containers.files import bad_input, read_lines, shown
from tagloom.formats.detect.tags import count_columns, for_rows
from tagloom.formats.mapping.mappings import TagColumns
from tagloom.formats.mapping.tag_columns import blocks_of
from tagloom.formats.mapping.tag_spelling import Spelling, holds_typed_tags
from tagloom.formats.options import ReadOptions, is_number
from tagloom.formats.reading import Reading
from tagloom.text.tags import TAG

SAMPLE_LINES = 20_000

_NUMBERED = re.compile(r"\D{0,12}\d+(\.0)?")
_JOINERS = ("|", "/", "###", "_")
# These lines are no tokens: a tag comes first or after a mark, or it is a Japanese sentence.
_NOT_A_TOKEN = re.compile(r"""^(O|[BI]-\S+)(\s|$)|[,;|/]"?(O|[BI]-\S+)"?$|[^。]{8}。""")
_REQUOTED = re.compile(r'(?<![^\t])"[^\t]*""[^\t]*"(?![^\t])|\t"O"')
HEADER = re.compile(
    r"((id|index)\s+)?(token|word|form|text)s?\s(.*\s)?(\w+_)?(tag|label|ner?|bio|iob2?)s?\s*",
    re.IGNORECASE,
)


def _is_from_spreadsheet(lines: Sequence[Line]) -> bool:
    """A spreadsheet doubles a quotation mark inside a cell, and leaves no quotation mark bare."""
    quoting = [line for _, line in lines if '"' in line]
    return any(_REQUOTED.search(line) for line in quoting) and not any(
        '"' in QUOTED_CELL.sub("", line) for line in quoting
    )


def _usual_width(lines: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    tabs = {line.rstrip(" \t").count("\t") for line in lines}
    if len(tabs) == 1 and tabs != {0} and not all(line[0] == "\t" for line in lines):
        return tabs.pop() + 1  # an empty cell between tabs is still a column
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width > 1, -width))


def counts_up(cells: Sequence[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    return all(after == before + 1 or after <= 1 for before, after in pairwise(map(int, cells)))


def numbers_sentences(cells: Sequence[str]) -> bool:
    """Whether a column repeats a number down each sentence, or gives it on the first row only."""
    if not cells or not cells[0] or not all(_NUMBERED.fullmatch(cell) for cell in cells if cell):
        return False
    runs = [cell for cell, _ in groupby(filter(None, cells))]
    return len(runs) == len(set(runs)) and len(runs) * 1.5 <= len(cells)


def _token_column(rows: Sequence[Sequence[str]], names: Sequence[str], wanted: str | None) -> int:
    """The first column that does not number or name the rows, their sentences or documents."""
    width = min(min(map(len, rows)), 100)
    if wanted in names:
        return names.index(wanted)
    if wanted and is_number(wanted) and 0 < int(wanted) <= width:
        return int(wanted) - 1
    for at in range(width - 1):
        cells = [row[at] for row in rows]
        is_key = _NUMBERED.fullmatch(cells[0]) and (
            counts_up(cells)
            or numbers_sentences(cells)
            or (cells[2:] and all(map(str.isdecimal, cells)))
        )
        if not is_key or all(TAG.fullmatch(row[at + 1]) for row in rows):
            return at
    return width - 1


def _tag_column(columns: Sequence[Counter[str]], token: int) -> int | None:
    """The last column of tags. One with a few bad cells still counts, and those become errors."""
    sparse = None
    for index in range(len(columns) - 1, token, -1):
        column = columns[index]
        tags = sum(count for cell, count in column.items() if TAG.fullmatch(cell))
        blanks = column[NO_TAG] + column["-"]
        others = column.total() - tags - blanks
        beyond_letters = "O" in column or any(map(is_typed, column))  # not initials or grades
        if beyond_letters and not blanks and (tags >= others or column["O"] * 4 >= others):
            return index
        partly_labelled = column[NO_TAG] and not column["-"] and others <= tags // 2
        if sparse is None and (partly_labelled or tags > blanks + others):
            sparse = index
    return sparse


def _ragged_width(lines: Sequence[str]) -> int | None:
    """MeCab gives an unknown word fewer features, so only the last cell is sure to be the tag."""
    if not all("\t" in line for line in lines):
        return None
    rows = [line.rstrip(" \t").split("\t") for line in lines]
    width = min(map(len, rows))
    if width < 2 or width == max(map(len, rows)):
        return None
    rows = [[cell for cell in row if cell] for row in rows]
    width = min(map(len, rows))
    long_rows = [row for row in rows if len(row) > width]
    if not long_rows or any(is_typed(row[-2]) or row[-2] == "O" for row in rows if row[2:]):
        return None
    is_tagged = holds_typed_tags(Counter(row[-1] for row in rows if row))
    return (
        max(width, 2) if is_tagged and not all(TAG.fullmatch(r[width - 1]) for r in rows) else None
    )


def _spaced_label_width(lines: Sequence[str]) -> int | None:
    """Where labels hold spaces, the rows that end in O show the file's width.

    A label's first word then never stands alone, as it does before a stray note.
    """
    if any("\t" in line for line in lines):
        return None
    rows = [line.split() for line in lines]
    outside = Counter(len(row) for row in rows if row[-1:] == ["O"])
    width = outside.most_common(1)[0][0] if outside else 0
    if width < 2:
        return None
    typed = [row[width - 1 :] for row in rows if len(row) >= width and is_typed(row[width - 1])]
    spaced = [tag for tag in typed if tag[1:] and not (is_typed(tag[-1]) or tag[-1] == "O")]
    alone = {tag[0][2:] for tag in typed if not tag[1:]}
    is_label_studios = all(row[1:3] == ["-X-", "_"] for row in rows)
    goes_on = any(tag[0][0] == "I" for tag in spaced) and all(
        after[0][0] != "I" or before[1:] == after[1:] or before[0][2:] != after[0][2:]
        for before, after in pairwise(typed)
    )
    is_sure = is_label_studios or goes_on or not any(tag[0][2:] in alone for tag in spaced)
    return width if spaced and is_sure else None


def _is_unbroken(sample: Sequence[Line], layout: LineLayout, last: int) -> bool:
    """Whether no blank line parts the sample's tokens, which end on line `last`."""
    started = False
    for number, line in sample:
        if layout.is_break(line) or DOCUMENT_START.match(line):
            if started and number < last:
                return False
        elif line[0] != "#" and number != layout.header_line:
            started = True
    return True


def _joined_layout(sample: Sequence[Line]) -> JoinedLayout | None:
    lines = [line.strip() for _, line in sample[:1000] if line.strip() and line[:5] != "-DOCS"]
    items = [item for line in lines[:500] for item in GAP.split(line)]
    for joiner in _JOINERS:
        joined = [item.rpartition(joiner) for item in items if joiner in item[1:]]
        if len(joined) * 10 >= len(items) * 9 and holds_typed_tags(Counter(e[2] for e in joined)):
            has_pos = all(joiner in word[1:] for word, _, _ in joined)
            return JoinedLayout(joiner, 2 + has_pos, any(map(GAP.search, lines)))
    return None


def propose(path: Path, reading: Reading) -> tuple[Iterator[WordRow], TagColumns]:
    sample = list(islice(read_lines(path, reading.options.encoding), SAMPLE_LINES))
    lines = read_lines(path, reading.options.encoding)
    if not (joined := _joined_layout(sample)):
        layout, mapping = _in_columns(path, sample, reading)
        return conll_rows(lines, layout), mapping
    blocks = list(islice(blocks_of(joined_rows(path, sample, joined)), 1000))
    rows = [row for block in blocks for row in block.rows]
    mapping = for_rows(path, rows, count_columns(rows, joined.width), (), 0, None, reading)
    is_unbroken = not joined.by_line and len(blocks) == 1
    return joined_rows(path, lines, joined), replace(mapping, is_unbroken=is_unbroken)


def _in_columns(
    path: Path, sample: Sequence[Line], reading: Reading
) -> tuple[LineLayout, TagColumns]:
    lines = [each for each in sample if each[1].strip() and not DOCUMENT_START.match(each[1])]
    if quoted := _is_from_spreadsheet(lines):
        lines = [(number, unquoted(line) or " ") for number, line in lines]
    lines = [each for each in lines if each[1][0] != "#" and each[1].rstrip() != MECAB_END] or [
        each for each in lines if not KEY_COMMENT.match(each[1])
    ]
    header_line, header = lines.pop(0) if lines and HEADER.fullmatch(lines[0][1]) else (0, "")
    if not lines:
        return LineLayout(1, header_line=header_line), TagColumns()
    texts = [line for _, line in lines]
    rows = [split_cells(line) for line in texts]
    is_even = len(set(map(len, rows))) == 1
    ragged, spaced = (None, None) if is_even else (_ragged_width(texts), _spaced_label_width(texts))
    width = ragged or spaced or _usual_width(texts, rows)
    rows = [
        row if len(row) == width else split_cells(line, width)
        for row, line in zip(rows, texts, strict=True)
    ]
    names = split_cells(header or " ")
    full = [row for row in rows if len(row) >= width] or rows
    token = _token_column(full, names, reading.options.text_key)
    layout = LineLayout(width, token, None, False, header_line, quoted, bool(ragged), bool(spaced))
    rows = [
        layout.fitted(row, line)[:width] if len(row) > width > 1 else row
        for row, line in zip(rows, texts, strict=True)
    ]
    columns = count_columns(rows, width)
    mapping = for_rows(path, rows, columns, names, token, _tag_column(columns, token), reading)
    if mapping.tags:
        tag = max(mapping.tags)
        layout = replace(
            layout, tag=tag, bare_labels=_is_unprefixed(mapping.tags[tag], columns[tag])
        )
    elif not reading.suspicion:
        _check_untagged(path, lines, width, reading.options)
    if not _is_unbroken(sample, layout, lines[-1][0]):
        return layout, mapping
    numbering = [at for at in range(token) if numbers_sentences([row[at] for row in full])]
    if numbering and len({row[numbering[-1]] for row in full}) > 1:
        return layout, replace(mapping, sentence=numbering[-1])
    return layout, replace(mapping, is_unbroken=True)


def _is_unprefixed(spelling: Spelling, column: Counter[str]) -> bool:
    return any(spelling[cell] not in (cell, None) for cell in column if cell != NO_TAG)


def _check_untagged(path: Path, lines: Sequence[Line], width: int, options: ReadOptions) -> None:
    """Refuse prose and the like, which would otherwise pass for tokens without tags."""
    odd = [(number, line) for number, line in lines if len(split_cells(line, width)) != width]
    if not odd and options.format is None:
        prose = width > 1 and "\t" not in lines[0][1] and (width > 3 or len(lines) < 3)
        if prose or 2 * sum(bool(_NOT_A_TOKEN.search(line)) for _, line in lines) > len(lines):
            odd = list(lines)
    if odd:
        raise bad_input(
            path,
            odd[0][0],
            tr(
                "{line} fits no format that Tagloom reads. CoNLL has a token on each line, then "
                "its tag (O, B-Part, ...) after a tab or space; name other columns with {words} "
                "and {column}. If it is plain text with no labels, add {lines}."
            ),
            line=shown(odd[0][1]),
            words=Option("text_key"),
            column=Option("tag_column"),
            lines=Option("format", "lines"),
        )
