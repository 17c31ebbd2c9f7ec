"""The lines of a CoNLL file as rows of cells, with the marks between sentences and documents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tagloom.core.translation import tr
from tagloom.formats.clues import NO_TAG, is_typed
from tagloom.formats.containers.files import bad_input, shown
from tagloom.formats.containers.records import GUESSED
from tagloom.text.tags import TAG

DOCUMENT_START = re.compile(r'\ufeff?\s*(\d+\s+)?"?(-+DOCSTART-*|DOCSTART)"?(\s|$)', re.IGNORECASE)
GUESSED_LINE = f"# {GUESSED} = true"
MECAB_END = "EOS"
KEY_COMMENT = re.compile(r"# ?[\w.]+( id)? = ")
QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*)"(?![^\t])')
GAP = re.compile("[ \t]+")
_NEW_DOCUMENT = re.compile(r"# ?newdoc( id ?=.*)?\s*")


@dataclass(frozen=True, eq=False)
class DocumentStart:
    """Each one starts another document, so no two are equal."""

    name: str | None = None
    is_guessed: bool = False


Line = tuple[int, str]  # with its number
WordRow = tuple[int, list[str] | DocumentStart]  # with its line. An empty one ends a sentence.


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


def unquoted(line: str) -> str:
    return QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line)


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


@dataclass(frozen=True, slots=True)
class LineLayout:
    """How a file's lines part into cells. Columns count from 0."""

    width: int
    token: int = 0
    tag: int | None = None
    bare_labels: bool = False  # tags have no B- or I- in front
    header_line: int = 0
    quoted: bool = False  # as a spreadsheet saves cells
    ragged: bool = False  # the tag is the last cell, however many come before it
    spaced_labels: bool = False

    def is_break(self, line: str) -> bool:
        if self.width == 1:
            return not line.strip(" \t")
        return not line.strip() or (line[0] == "E" and line.rstrip() == MECAB_END)

    def cells(self, line: str, in_sentence: bool) -> list[str] | None:
        """None for a comment. A line that starts with # is a token if it is shaped as one."""
        cells = split_cells(unquoted(line) if self.quoted else line, self.width)
        if line[0] == "#" and self._is_comment(line, cells, in_sentence):
            return None
        return self.fitted(cells, line) if len(cells) > self.width > 1 else cells

    def fitted(self, cells: list[str], line: str) -> list[str]:
        """A row of too many cells, at the file's width where there is a reason for them."""
        if self.ragged:
            return [*cells[: self.width - 1], cells[-1]]
        if self.spaced_labels and is_typed(cells[self.width - 1]):
            return [*cells[: self.width - 1], " ".join(cells[self.width - 1 :])]
        return _join_token(cells, line, self.width, self.token)

    def _is_comment(self, line: str, cells: list[str], in_sentence: bool) -> bool:
        if self.token or KEY_COMMENT.match(line):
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


def conll_rows(lines: Iterable[Line], layout: LineLayout) -> Iterator[WordRow]:
    in_sentence = follows_guess_mark = False
    for number, line in lines:
        is_named = "newdoc" in line and _NEW_DOCUMENT.fullmatch(line)
        # The plain tests come first, as a pattern for every line would take much longer.
        is_start = "DOCSTART" in line.upper() and DOCUMENT_START.match(line)
        if is_named or is_start or line == GUESSED_LINE:
            # The mark of a guess may stand above the line that names its document.
            follows_guess_mark = line == GUESSED_LINE or bool(is_named and follows_guess_mark)
            in_sentence = False
            yield number, DocumentStart(is_guessed=follows_guess_mark)
        elif layout.is_break(line):
            in_sentence = False
            yield number, []
        elif number != layout.header_line and (cells := layout.cells(line, in_sentence)):
            in_sentence, follows_guess_mark = True, False
            yield number, cells


@dataclass(frozen=True, slots=True)
class JoinedLayout:
    """Words that are written as one with their tags: pump|B-Part, or pump|NN|B-Part."""

    joiner: str
    width: int
    by_line: bool  # a line is a sentence, and not a word


def joined_rows(path: Path, lines: Iterable[Line], layout: JoinedLayout) -> Iterator[WordRow]:
    joiner = layout.joiner
    for number, line in lines:
        if line.startswith("-DOCSTART-"):
            yield number, DocumentStart()
            continue
        for item in (items := list(filter(None, GAP.split(line)))):
            if joiner not in item[1:]:
                cause = tr("{bad} has no {joiner} and tag. Add them.")
                raise bad_input(path, number, cause, bad=shown(item), joiner=joiner)
            yield number, item.rsplit(joiner, layout.width - 1)
        if layout.by_line or not items:
            yield number, []
