"""How the lines of a CoNLL file part into cells, and which cell is the token."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path

from tagloom.core.errors import Option
from tagloom.core.translation import tr
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.mapping.tag_spelling import NO_TAG, Spelling, holds_typed_tags, is_typed
from tagloom.formats.mapping.word_rows import Roles, count_columns, find_roles
from tagloom.formats.options import ReadOptions, is_number
from tagloom.formats.reading import Reading
from tagloom.text.tags import TAG

DOCUMENT_START = re.compile(r'\ufeff?\s*(\d+\s+)?"?(-+DOCSTART-*|DOCSTART)"?(\s|$)', re.IGNORECASE)

SAMPLE_LINES = 20_000

_NUMBERED = re.compile(r"\D{0,12}\d+(\.0)?")
_MECAB_END = "EOS"
_KEY_COMMENT = re.compile(r"# ?[\w.]+( id)? = ")
# A tag before the token or after another mark, or a sentence of Japanese.
_NOT_A_TOKEN = re.compile(r"""^(O|[BI]-\S+)(\s|$)|[,;|/]"?(O|[BI]-\S+)"?$|[^。]{8}。""")
_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*)"(?![^\t])')
_REQUOTED = re.compile(r'(?<![^\t])"[^\t]*""[^\t]*"(?![^\t])|\t"O"')
HEADER = re.compile(
    r"((id|index)\s+)?(token|word|form|text)s?\s(.*\s)?(\w+_)?(tag|label|ner?|bio|iob2?)s?\s*",
    re.IGNORECASE,
)


def split_cells(line: str, width: int = 0) -> list[str]:
    """A line's cells. Only tabs and ASCII spaces part them, since U+3000 can be a token."""
    if "\t" in line:
        cells = line.rstrip(" \t").split("\t")
        if " " in line or "" in cells:
            cells = [cell.strip(" ") for cell in cells]
            if len(cells) > width:  # aligned with runs of tabs
                cells = [cell for cell in cells if cell]
        if len(cells) > 1:
            return cells
        line = line.replace("\t", " ")
    cells = line.split(" ")
    if "" in cells:
        cells = [cell for cell in cells if cell]
        if line[0] == " " and len(cells) == width - 1:  # the token is a space
            cells.insert(0, "")
    return cells


def _unquoted(line: str) -> str:
    return _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line)


def _is_from_spreadsheet(lines: Sequence[tuple[int, str]]) -> bool:
    """A spreadsheet doubles a quotation mark inside a cell, and leaves no quotation mark bare."""
    quoting = [line for _, line in lines if '"' in line]
    return any(_REQUOTED.search(line) for line in quoting) and not any(
        '"' in _QUOTED_CELL.sub("", line) for line in quoting
    )


def _join_token(cells: list[str], line: str, width: int, token: int) -> list[str]:
    """In a file parted by spaces, surplus cells before a closing tag are one token."""
    after = token + len(cells) - width + 1
    if "\t" in line.rstrip() or not TAG.fullmatch(cells[-1]):
        return cells
    surplus = cells[token + 1 : after]
    ends_in_letter = len(cells[-1]) == 1 and cells[-1] != "O"  # a note such as "see table B"
    if any(map(is_typed, surplus)) or ("O" in surplus and ends_in_letter):
        return cells
    return [*cells[:token], " ".join(cells[token:after]), *cells[after:]]


def _join_label(cells: list[str], width: int) -> list[str]:
    return [*cells[: width - 1], " ".join(cells[width - 1 :])]


@dataclass(frozen=True, slots=True)
class Layout:
    """Columns count from 0. `bare_labels` is for tags with no B- or I- in front."""

    width: int
    token: int = 0
    tag: int | None = None
    bare_labels: bool = False
    header_line: int = 0
    quoted: bool = False
    ragged: bool = False  # the tag is the last cell, however many come before it
    spaced_labels: bool = False
    sentence: int | None = None  # the column that numbers them, where no blank line parts them

    def is_break(self, line: str) -> bool:
        if self.width == 1:
            return not line.strip(" \t")
        return not line.strip() or (line[0] == "E" and line.rstrip() == _MECAB_END)

    def cells(self, line: str, in_sentence: bool) -> list[str] | None:
        """None for a comment. A line that starts with # is a token if it is shaped as one."""
        cells = split_cells(_unquoted(line) if self.quoted else line, self.width)
        if line[0] == "#" and self._is_comment(line, cells, in_sentence):
            return None
        return self.fitted(cells, line) if len(cells) > self.width > 1 else cells

    def fitted(self, cells: list[str], line: str) -> list[str]:
        """A row of too many cells, at the file's width where there is a reason for them."""
        if self.ragged:
            return [*cells[: self.width - 1], cells[-1]]
        if self.spaced_labels and is_typed(cells[self.width - 1]):
            return _join_label(cells, self.width)
        return _join_token(cells, line, self.width, self.token)

    def _is_comment(self, line: str, cells: list[str], in_sentence: bool) -> bool:
        if self.token or _KEY_COMMENT.match(line):
            return True
        fits = len(cells) == self.width
        if in_sentence and cells[0] != "#":
            return False  # even with a bad tag, which must be reported
        if self.tag is None or self.bare_labels or "\t" in line:
            return not fits and not self._has_tag(cells)
        return not (self._has_tag(cells) and (fits or cells[0] != "#"))

    def _has_tag(self, cells: list[str]) -> bool:
        if self.tag is None or self.tag >= len(cells):
            return False
        cell = cells[-1 if self.ragged else self.tag]
        return cell == NO_TAG or bool(TAG.fullmatch(cell))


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
    """The last column of tags. A few bad cells do not pass it over: they are errors later."""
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


def _is_unbroken(sample: Sequence[tuple[int, str]], layout: Layout, last: int) -> bool:
    """Whether no blank line parts the sample's tokens, which end on line `last`."""
    started = False
    for number, line in sample:
        if layout.is_break(line) or DOCUMENT_START.match(line):
            if started and number < last:
                return False
        elif line[0] != "#" and number != layout.header_line:
            started = True
    return True


def find_layout(
    path: Path, sample: Sequence[tuple[int, str]], reading: Reading
) -> tuple[Layout, Roles]:
    lines = [each for each in sample if each[1].strip() and not DOCUMENT_START.match(each[1])]
    if quoted := _is_from_spreadsheet(lines):
        lines = [(number, _unquoted(line) or " ") for number, line in lines]
    lines = [each for each in lines if each[1][0] != "#" and each[1].rstrip() != _MECAB_END] or [
        each for each in lines if not _KEY_COMMENT.match(each[1])
    ]
    header_line, header = lines.pop(0) if lines and HEADER.fullmatch(lines[0][1]) else (0, "")
    if not lines:
        return Layout(1, header_line=header_line), Roles()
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
    layout = Layout(width, token, None, False, header_line, quoted, bool(ragged), bool(spaced))
    rows = [
        layout.fitted(row, line)[:width] if len(row) > width > 1 else row
        for row, line in zip(rows, texts, strict=True)
    ]
    columns = count_columns(rows, width)
    roles = find_roles(path, rows, columns, names, token, _tag_column(columns, token), reading)
    if roles.tags:
        tag = max(roles.tags)
        layout = replace(layout, tag=tag, bare_labels=_is_unprefixed(roles.tags[tag], columns[tag]))
    elif not reading.suspicion:
        _check_untagged(path, lines, width, reading.options)
    if not _is_unbroken(sample, layout, lines[-1][0]):
        return layout, roles
    numbering = [at for at in range(token) if numbers_sentences([row[at] for row in full])]
    if numbering and len({row[numbering[-1]] for row in full}) > 1:
        return replace(layout, sentence=numbering[-1]), roles
    return layout, replace(roles, unbroken=True)


def _is_unprefixed(spelling: Spelling, column: Counter[str]) -> bool:
    return any(spelling[cell] not in (cell, None) for cell in column if cell != NO_TAG)


def _check_untagged(
    path: Path, lines: Sequence[tuple[int, str]], width: int, options: ReadOptions
) -> None:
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
