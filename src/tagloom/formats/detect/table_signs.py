"""Tells a table from CoNLL's columns, which have no titles, commas or column of sentences."""

from collections import Counter
from collections.abc import Sequence

from tagloom.formats.clues import NO_TAG, role_of
from tagloom.formats.containers.conll import DOCUMENT_START, split_cells
from tagloom.formats.containers.delimited import TableStart, sniff
from tagloom.formats.detect.conll import HEADER, numbers_sentences
from tagloom.formats.detect.word_rows import is_prose
from tagloom.formats.mapping.tag_spelling import holds_typed_tags
from tagloom.text.tags import OUTSIDE, TAG


def _are_tags(cells: Counter[str]) -> bool:
    return holds_typed_tags(cells) or (cells[OUTSIDE] + cells[NO_TAG]) * 2 > cells.total()


def has_tag_column(lines: Sequence[str]) -> bool:
    """Whether most lines end in a tag."""
    rows = [split_cells(line.rstrip("\r\n")) for line in lines if line.strip()]
    lasts = Counter(row[-1] for row in rows if len(row) > 1)
    return lasts.total() * 2 > len(rows) and _are_tags(lasts)


def is_surely_conll(lines: Sequence[str]) -> bool:
    """Strict, since an archive's lines may well end in a code such as B-12, or in a dash."""
    rows = [split_cells(line.rstrip("\r\n")) for line in lines if _is_content(line)]
    lasts = {row[-1] for row in rows}
    are_tags = all(map(TAG.fullmatch, lasts)) and any(len(each) > 1 for each in lasts)
    return are_tags and OUTSIDE in lasts and len({len(row) for row in rows} - {1}) == 1


def _is_content(line: str) -> bool:
    return bool(line.strip()) and line[0] != "#" and not DOCUMENT_START.match(line)


def _is_tabbed_table(lines: Sequence[str], start: TableStart) -> bool:
    top, *below = [line.split("\t") for line in lines[start.index :] if _is_content(line)] or [[]]
    if not below or len(top) < 2:
        return False
    has_header = not any(map(TAG.fullmatch, top)) and (
        start.is_named or "label" in map(role_of, top)
    )
    rows = below if has_header else [top, *below]
    columns = [
        [row[at] if at < len(row) else "" for row in rows] for at in range(min(len(top), 100))
    ]
    tags = [
        cells
        for cells in map(Counter, columns[1:])
        if _are_tags(cells) or all(map(TAG.fullmatch, cells))
    ]
    if not tags and not has_tag_column(lines):
        return has_header or any(map(is_prose, columns))
    titles = [
        line for line in lines[: start.index] if _is_content(line) and "\t" not in line.strip()
    ]
    is_conll_header = HEADER.fullmatch("\t".join(top)) and not any("" in cells for cells in tags)
    return (
        any(not TAG.fullmatch(line.split()[-1]) for line in titles)
        or (len(top) > 2 and numbers_sentences(columns[0]))
        or (has_header and (not is_conll_header or is_prose(columns[0])))
    )


def is_table(sample: Sequence[str], text_key: str | None, is_named_csv: bool) -> bool:
    separator, start = sniff(sample[:200], text_key)
    lines = [line.rstrip("\r\n") for line in sample]
    texts = list(filter(_is_content, lines))
    if (separator == "\t" and start.width > 1) or sum("\t" in t for t in texts) * 2 > len(texts):
        return _is_tabbed_table(lines, sniff(sample[:200], text_key, "\t")[1])
    is_even = start.width > 1 and start.evenness >= 0.9
    if has_tag_column(texts) and not is_even:
        return False
    lasts = Counter(line.rpartition(separator)[2].strip('" ') for line in texts)
    return is_named_csv or (is_even and (start.is_named or _are_tags(lasts)))
