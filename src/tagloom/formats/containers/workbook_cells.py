"""The cells of a workbook's sheet, read from its XML a row at a time.

openpyxl's own streaming knows no merged cells or Japanese dates, turns an escaped `_x0041_` into
`A`, and keeps something of every row that it has read.
"""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_excel, from_ISO8601

MAX_ROW_BYTES = 20_000_000
_BLOCK_BYTES = 65_536
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")
# Spreadsheets escape only what XML cannot hold, and an underscore that would begin an escape.
_ESCAPE = re.compile(r"_x((?i:00[01][0-9a-f]|005f|007f|d[89a-f][0-9a-f]{2}|fff[ef]))_")
# A file gives only the numbers of these formats, which ECMA-376 lists for each East Asian locale.
_JAPANESE_FORMATS = {
    **dict.fromkeys((27, 36, 50, 57), "[$-411]ge.m.d"),
    **dict.fromkeys((28, 29, 51, 54, 58), '[$-411]ggge"年"m"月"d"日"'),
    **dict.fromkeys((34, 52, 55), 'yyyy"年"m"月"'),
    **dict.fromkeys((35, 53, 56), 'm"月"d"日"'),
    30: "m/d/yy",
    31: 'yyyy"年"m"月"d"日"',
    32: 'h"時"mm"分"',
    33: 'h"時"mm"分"ss"秒"',
}


class RowTooLargeError(Exception):
    """One row, or one of the texts that rows share, is over `MAX_ROW_BYTES`."""


class Cell(NamedTuple):
    value: object = None
    number_format: str = "General"
    is_unsaved: bool = False  # a formula that no spreadsheet has worked out yet


BLANK = Cell()


def _refuse_doctype(*_: object) -> None:
    raise ValueError("DOCTYPE")


def _children(stream: IO[bytes], parent_name: str) -> Iterator[Element]:
    """Each child of the first element of that name. None is kept, and what follows is not read."""
    builder = TreeBuilder()
    top = builder.start("file", {})
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, _refuse_doctype
    held, is_whole = 0, False
    while not is_whole:
        block = stream.read(_BLOCK_BYTES)
        parser.Parse(block, not block)
        if (held := held + len(block)) > MAX_ROW_BYTES:
            raise RowTooLargeError
        is_whole = not block
        for root in top:
            for parent in (root, *root):
                if parent.tag.rpartition(":")[2] == parent_name:
                    is_whole = is_whole or (parent is not root and parent is not root[-1])
                    # Until the parent has ended, its last child may be incomplete.
                    if done := parent[:] if is_whole else parent[:-1]:
                        del parent[: len(done)]
                        held = 0
                        yield from done
                    break


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _rich_text(element: Element) -> str:
    """Its plain text and its styled runs, without the readings that Japanese Excel stores."""
    prefix = element.tag[:-2]  # the element is <si> or <is>, in a namespace or not
    runs = (element, *element.findall(f"{prefix}r"))
    return "".join(_unescaped(run.findtext(f"{prefix}t", "")) for run in runs)


def shared_texts(stream: IO[bytes]) -> list[str]:
    return [_rich_text(each) for each in _children(stream, "sst") if each.tag.endswith("si")]


def number_formats(styles: Element) -> list[str]:
    """The number format of each style that a cell may have."""
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILTIN_FORMATS | _JAPANESE_FORMATS
    codes |= {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in own}
    used = styles.iterfind("{*}cellXfs/{*}xf")
    return [codes.get(int(each.get("numFmtId", 0)), "General") for each in used]


def merged_ranges(stream: IO[bytes]) -> Iterator[tuple[int, int, int, int]]:
    """Each one's top, bottom, left and right, from 1.

    They follow the rows in the file, and searching its bytes is far quicker than parsing it twice.
    """
    rest = b""
    while block := stream.read(_BLOCK_BYTES):
        whole, end, rest = (rest[-200:] + block).rpartition(b">")
        for found in _MERGED.findall(whole + end) if b"mergeCell" in whole else ():
            left, top, right, bottom = range_boundaries(found.decode())
            yield top or 1, bottom or 1, left or 1, right or 1


def _number(text: str) -> int | float:
    """A long whole number keeps every digit that the file has, which a float would not."""
    number = float(text)
    return int(Decimal(text)) if number.is_integer() and abs(number) < 1e30 else number


@dataclass
class CellReader:
    texts: Sequence[str]
    formats: Sequence[str]
    epoch: datetime.datetime

    def __post_init__(self) -> None:
        self._is_duration = {
            code: is_timedelta_format(code) for code in set(self.formats) if is_date_format(code)
        }

    def rows(self, stream: IO[bytes]) -> Iterator[tuple[int, list[Cell]]]:
        """The rows that the file has, each with its number."""
        number = 0
        for row in _children(stream, "sheetData"):
            number = int(float(row.get("r", number + 1)))
            prefix, cells = row.tag.removesuffix("row"), list[Cell]()
            for element in row.findall(f"{prefix}c"):
                letters = element.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else len(cells) + 1
                cells += [BLANK] * (column - len(cells))
                cells[column - 1] = self._cell(element, prefix)
            yield number, cells

    def _cell(self, element: Element, prefix: str) -> Cell:
        kind, text = element.get("t", "n"), element.findtext(f"{prefix}v")
        if (inline := element.find(f"{prefix}is")) is not None:
            return Cell(_rich_text(inline))
        if not text:
            is_empty_result = kind == "str" and text is not None
            has_formula = element.find(f"{prefix}f") is not None
            return Cell(is_unsaved=True) if has_formula and not is_empty_result else BLANK
        if kind == "s":
            return Cell(self.texts[int(text)])
        if kind == "b":
            return Cell(text in ("1", "true"))
        if kind not in ("n", "d"):
            return Cell(_unescaped(text))
        style = int(element.get("s") or 0)
        code = self.formats[style] if style < len(self.formats) else "General"
        if kind == "d":
            return Cell(from_ISO8601(text), code)
        number = _number(text)
        if code in self._is_duration and 0 <= number < 2_957_000:  # a date ends at the year 9999
            return Cell(from_excel(number, self.epoch, self._is_duration[code]), code)
        return Cell(number, code)


def as_text(cell: Cell) -> str:
    """A cell as a CSV of the same table would have it, but with dates as 2024-04-01."""
    match value := cell.value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() if not cell.number_format.strip("0"):  # a code such as 00123
            return str(value).zfill(len(cell.number_format))
        case float():
            return f"{value:.15g}"  # Excel shows no more digits, so 0.1 + 0.2 is 0.3
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return str(value)
