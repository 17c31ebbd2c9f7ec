"""How a table was saved: its separator, its quoting, and where its header is."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tagloom.core.translation import tr
from tagloom.formats.clues import TEXT_WORDS, WORD_NAMES
from tagloom.formats.containers.files import (
    MAX_TEXT_CHARACTERS,
    bad_input,
    stream_lines,
    text_too_long,
)
from tagloom.formats.options import ReadOptions

Row = tuple[int, list[str]]  # with its line

_SEPARATORS = ",;\t"  # spreadsheets choose by their locale
SAMPLED_LINES = 200
_SNIFFED_CHARACTERS = MAX_TEXT_CHARACTERS // SAMPLED_LINES  # keeps a sampled cell in the limit
_TITLE_ROWS = 30
_USUAL_NAMES = frozenset(
    name + ending for name in (*TEXT_WORDS, *WORD_NAMES) for ending in ("", "s")
)


def folded(name: str) -> str:
    return name.strip().casefold()


def extent_of(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


@dataclass(frozen=True, slots=True)
class TableStart:
    """Where a table starts, below any titles."""

    index: int
    width: int
    is_named: bool  # by the name of a column of text or words
    evenness: float  # the share of rows that have no more cells than the header, nor just one


def header_names(wanted: str | None) -> frozenset[str]:
    return frozenset([folded(wanted)]) if wanted and not wanted.isdecimal() else _USUAL_NAMES


def find_start(rows: Sequence[Sequence[str]], wanted: str | None) -> TableStart:
    """The header is a row that names a column of text, or else the first of the usual width."""
    extents = list(map(extent_of, rows))
    if not any(extents):
        return TableStart(0, 0, False, 0)
    counts = Counter(filter(None, extents))
    usual = max(counts, key=lambda extent: (counts[extent], extent))
    names = header_names(wanted)
    named, widest = [], 0
    for index, extent in enumerate(extents[:_TITLE_ROWS]):
        is_new = extent > widest or (
            extent == widest and (wanted or (usual == 1 and not extents[index - 1]))
        )
        if is_new and not names.isdisjoint(map(folded, rows[index])):
            named.append(index)
        widest = max(widest, extent)

    def may_be_header(at: int) -> bool:
        """It may leave its last columns unnamed, but then no blank row follows it."""
        is_most = extents[at] > max(1, usual / 2) and all(extents[at + 1 : at + 2])
        return extents[at] >= usual or is_most

    unnamed = filter(may_be_header, range(len(rows)))
    index = max(named, key=lambda at: extents[at] >= usual) if named else next(unnamed)
    width = len(rows[index])
    below = [row for row in rows[index:] if extent_of(row)]
    even = sum(extent_of(row) <= width and (len(row) > 1 or width == 1) for row in below)
    return TableStart(index, extents[index], bool(named), even / len(below))


def _parsed(lines: Iterable[str], separator: str, quoted: bool, **dialect: Any) -> Any:
    dialect["quoting"] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=separator, **dialect)


def _is_padded(lines: Sequence[str], separator: str) -> bool:
    """Whether a space follows each separator, as people type it."""
    parted = [line for line in lines if separator in line and line.strip(f"{separator} \r\n")]
    return (
        bool(parted)
        and separator not in parted[0].replace(f"{separator} ", "")
        and all(f"{separator} " in line for line in parted)
    )


def _is_quoted(lines: Sequence[str], separator: str) -> bool:
    """Scripts write tabs with no quoting, and leave a quotation mark bare."""
    if separator != "\t":
        return True
    if (
        sum(line.startswith('"\t') or '\t"\t' in line for line in lines)
        and max(map(len, lines)) < 100
    ):
        return False
    try:
        for _ in _parsed(lines, separator, True, strict=True):
            pass
    except csv.Error as error:
        return "end of data" in str(error) and len(lines) == SAMPLED_LINES
    return True


def sniff(
    lines: Sequence[str], wanted: str | None, separators: str = _SEPARATORS
) -> tuple[str, TableStart]:
    """The separator that shows the wanted column in a header, or else even rows."""
    csv.field_size_limit(MAX_TEXT_CHARACTERS)
    starts = {}
    for separator in separators:
        rows = list(_parsed(lines, separator, _is_quoted(lines, separator), strict=False))
        starts[separator] = find_start(rows, wanted)

    def fit(separator: str) -> tuple[object, ...]:
        start = starts[separator]
        is_wide = start.width > 1
        is_even = is_wide and start.evenness >= 0.8
        return (
            start.is_named and is_wide,
            start.is_named,
            is_even,
            -start.index if is_wide else -_TITLE_ROWS,
            start.evenness,
            start.width,
        )

    separator = max(separators, key=fit)
    return separator, starts[separator]


def csv_rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    lines = stream_lines(path, options.encoding, newline="")
    sample = list(islice(lines, SAMPLED_LINES))
    starts = [line[:_SNIFFED_CHARACTERS] for line in sample]
    separator, skipped = sniff(starts, options.text_key)[0], 0
    if sample and len(first := sample[0].rstrip("\r\n")) == 5 and first.startswith("sep="):
        separator, skipped = first[4], 1  # Excel's own hint
    quoted, padded = _is_quoted(sample, separator), _is_padded(sample[skipped:], separator)
    lines = chain(sample[skipped:], lines)
    reader = _parsed(lines, separator, quoted, strict=True, skipinitialspace=padded)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + skipped + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise text_too_long(path, line) from None
        raise bad_input(
            path,
            line,
            tr(
                "this row is not valid CSV ({error}). Look for a quotation mark that is not "
                "closed, or not doubled inside a cell.",
                error=error,
            ),
        ) from None
