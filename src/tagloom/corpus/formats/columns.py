"""Which columns of a CoNLL file hold the token, the part of speech and the tag."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from tagloom.corpus.formats.options import ReadOptions
from tagloom.corpus.formats.source import bad_input, read_lines, shown
from tagloom.corpus.formats.tokens import TAG

NO_TAG = "_"
DOCUMENT_START = re.compile(r'\ufeff?\s*(\d+\s+)?"?(-+DOCSTART-*|DOCSTART)"?(\s|$)', re.IGNORECASE)

_SAMPLE_LINES = 20_000
_MOST_PARTS_OF_SPEECH = 400
_PLACEHOLDERS = frozenset({NO_TAG, "-", ""})
_KEY_COMMENT = re.compile(r"# ?[\w.]+( id)? = ")
# A tag before the token or after another mark, or a sentence of Japanese.
_NOT_A_TOKEN = re.compile(r"""^(O|[BI]-\S+)(\s|$)|[,;|/]"?(O|[BI]-\S+)"?$|[^。]{8}。""")
_QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*)"(?![^\t])')
_HEADER = re.compile(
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
    """A spreadsheet saves the token " as four of them, and leaves no quotation mark bare."""
    quoting = [line for _, line in lines if '"' in line]
    return any(line.startswith('""""\t') or '\t"O"' in line for line in quoting) and not any(
        '"' in _QUOTED_CELL.sub("", line) for line in quoting
    )


def _is_typed(cell: str) -> bool:
    return len(cell) > 2 and bool(TAG.fullmatch(cell))


def _join_token(cells: list[str], line: str, width: int, token: int) -> list[str]:
    """In a file parted by spaces, surplus cells before a closing tag are one token."""
    after = token + len(cells) - width + 1
    if "\t" in line or not TAG.fullmatch(cells[-1]):
        return cells
    surplus = cells[token + 1 : after]
    ends_in_letter = len(cells[-1]) == 1 and cells[-1] != "O"  # a note such as "see table B"
    if any(map(_is_typed, surplus)) or ("O" in surplus and ends_in_letter):
        return cells
    return [*cells[:token], " ".join(cells[token:after]), *cells[after:]]


@dataclass(frozen=True, slots=True)
class Layout:
    """Columns count from 0. `bare_labels` is for tags such as PERSON, with no B- or I-."""

    width: int
    token: int = 0
    pos: int | None = None
    tag: int | None = None
    bare_labels: bool = False
    header_line: int = 0
    quoted: bool = False

    def cells(self, line: str, in_sentence: bool) -> list[str] | None:
        """None for a comment. A line that starts with # is a token if it is shaped as one."""
        cells = split_cells(_unquoted(line) if self.quoted else line, self.width)
        if line[0] == "#" and self._is_comment(line, cells, in_sentence):
            return None
        if len(cells) > self.width > 1:
            return _join_token(cells, line, self.width, self.token)
        return cells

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
        return cells[self.tag] == NO_TAG or bool(TAG.fullmatch(cells[self.tag]))


def _usual_width(lines: Sequence[str]) -> int:
    tabs = {line.rstrip(" \t").count("\t") for line in lines}
    if len(tabs) == 1 and tabs != {0} and not all(line[0] == "\t" for line in lines):
        return tabs.pop() + 1  # an empty cell between tabs is still a column
    widths = Counter(len(split_cells(line)) for line in lines)
    return max(widths, key=lambda width: (widths[width], width > 1, -width))


def _counts_up(cells: Sequence[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    return all(after == before + 1 or after <= 1 for before, after in pairwise(map(int, cells)))


def _tag_column(columns: Sequence[Counter[str]], token: int) -> int | None:
    """The last column of tags. A few bad cells do not pass it over: they are errors later."""
    sparse = None
    for index in range(len(columns) - 1, token, -1):
        column = columns[index]
        tags = sum(count for cell, count in column.items() if TAG.fullmatch(cell))
        blanks = column[NO_TAG] + column["-"]
        others = column.total() - tags - blanks
        beyond_letters = "O" in column or any(map(_is_typed, column))  # not initials or grades
        if beyond_letters and not blanks and (tags >= others or column["O"] * 4 >= others):
            return index
        partly_labelled = column[NO_TAG] and not column["-"] and others <= tags // 2
        if sparse is None and (partly_labelled or tags > blanks + others):
            sparse = index
    return sparse


def _chosen_column(path: Path, choice: int | str, names: list[str], width: int) -> int:
    if isinstance(choice, str) and choice in names:
        return names.index(choice)
    if isinstance(choice, str) or abs(choice) > width or choice in (1, -width):
        message = f"--tag-column {choice} is not a tag column; the file has {width} columns."
        raise bad_input(path, 0, f"{message} Give a number from 2, or -1 for the last.")
    return choice - 1 if choice > 0 else width + choice


def _is_pos(column: Counter[str], words: Counter[str]) -> bool:
    if column.keys() <= _PLACEHOLDERS or all(map(TAG.fullmatch, column)):
        return False
    is_lemma = (column & words).total() * 2 > words.total()
    return len(column) <= _MOST_PARTS_OF_SPEECH and not is_lemma


def _has_bare_labels(column: Counter[str]) -> bool:
    labels = column.keys() - {"O", NO_TAG}
    return bool(labels) and not any(
        TAG.fullmatch(label.upper()) or not label[:1].isalpha() for label in labels
    )


def find_layout(path: Path, options: ReadOptions) -> Layout:
    lines = [
        (number, line)
        for number, line in islice(read_lines(path, options.encoding), _SAMPLE_LINES)
        if line.strip() and not DOCUMENT_START.match(line)
    ]
    if quoted := _is_from_spreadsheet(lines):
        lines = [(number, _unquoted(line) or " ") for number, line in lines]
    lines = [each for each in lines if each[1][0] != "#"] or [
        each for each in lines if not _KEY_COMMENT.match(each[1])
    ]
    header_line, header = lines.pop(0) if lines and _HEADER.fullmatch(lines[0][1]) else (0, "")
    if not lines:
        return Layout(1, header_line=header_line)
    width = _usual_width([line for _, line in lines])
    rows = [split_cells(line, width) for _, line in lines]
    indexed = width > 1 and _counts_up([row[0] for row in rows])
    token = int(indexed and not all(TAG.fullmatch(row[1]) for row in rows if len(row) > 1))
    rows = [
        _join_token(row, line, width, token) if len(row) > width > 1 else row
        for row, (_, line) in zip(rows, lines, strict=True)
    ]
    columns = [Counter(row[at] for row in rows if at < len(row)) for at in range(min(width, 100))]
    if options.tag_column is None:
        tag = _tag_column(columns, token)
    else:
        tag = _chosen_column(path, options.tag_column, split_cells(header or " "), len(columns))
    if tag is None:
        _check_untagged(path, lines, width, options)
    has_pos = token + 1 < (tag or width) and _is_pos(columns[token + 1], columns[token])
    bare_labels = tag is not None and "O" in columns[tag] and _has_bare_labels(columns[tag])
    pos = token + 1 if has_pos else None
    return Layout(width, token, pos, tag, bare_labels, header_line, quoted)


def _check_untagged(
    path: Path, lines: Sequence[tuple[int, str]], width: int, options: ReadOptions
) -> None:
    """Refuse prose, CSV and the like, which would otherwise pass for tokens without tags."""
    odd = [(number, line) for number, line in lines if len(split_cells(line, width)) != width]
    if not odd and options.format is None:
        prose = width > 1 and "\t" not in lines[0][1] and (width > 3 or len(lines) < 3)
        if prose or 2 * sum(bool(_NOT_A_TOKEN.search(line)) for _, line in lines) > len(lines):
            odd = list(lines)
    if odd:
        raise bad_input(
            path,
            odd[0][0],
            f"{shown(odd[0][1])} fits no format that Tagloom reads. CoNLL has a token on each "
            "line, then its tag (O, B-Part, ...) after a tab or space. Name the format with "
            "--from, or the tags' column with --tag-column. For plain text, give the folder "
            "that holds the .txt files.",
        )
