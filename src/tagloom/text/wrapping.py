"""Tells the line breaks that a margin forced from those that a writer typed."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

UNSPACED = "\u3001-\u30ff\u3400-\u9fff"  # Japanese and Chinese, whose words have no spaces between
_WIDE = re.compile(f"[{UNSPACED}]")
_LINE = re.compile(r"[^\S\n]*(\S(?:[^\n]*\S)?)?[^\S\n]*(?:\n|\Z)")
# A bullet, a number in a list, or a field's name.
_ITEM = re.compile(r"[-*•・●○■□◆※【①-⑳]|\(?\d{1,2}[.)](?!\d)|[^\W\d_]{2,15}(?: \w{2,10})?:(?!\d|/)")
_FINAL_STOP = re.compile(r"""[.!?。]\s?["')」]?\Z""")
# No margin is narrower or wider than this. A Japanese character takes two columns.
_NARROWEST, _WIDEST = 28, 170
_FULL_SHARE = 0.85  # of the longest line, since a page's letters are not all equally wide


def wrapped_breaks(text: str) -> Iterator[tuple[int, int, str]]:
    """The white space of each such break, with the space or the nothing that it stands for."""
    for is_text, lines in groupby(_LINE.finditer(text), key=lambda line: bool(line[1])):
        if is_text:
            yield from _in_paragraph(list(lines))


def _columns(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_WIDE.findall(line))


def _in_paragraph(lines: Sequence[re.Match[str]]) -> Iterator[tuple[int, int, str]]:
    margin = max(_columns(line[1]) for line in lines)
    if not lines[1:] or margin > _WIDEST:
        return
    is_unspaced = sum(_columns(e[1]) for e in lines) > 1.3 * sum(len(e[1]) for e in lines)
    open_ended = [
        (line, after)
        for line, after in pairwise(lines)
        if not (_FINAL_STOP.search(line[1][-3:]) or _ITEM.match(after[1]))
    ]
    full = [
        (line, after)
        for line, after in open_ended
        if _columns(line[1]) + (2 if is_unspaced else 1 + len(after[1].split()[0]))
        > max(_NARROWEST, _FULL_SHARE * margin)
    ]
    # A list's longest line is always full, so it takes more to show that these are sentences.
    if is_unspaced:
        runs_on = len(full) > 1 and len({len(line[1]) for line, _ in full}) == 1
    else:
        runs_on = any(after[1][0].islower() or (e[1] + after[1]).isupper() for e, after in full)
    if _FINAL_STOP.search(lines[-1][1][-3:]) or (runs_on and len(full) == len(open_ended)):
        for line, after in full:
            is_joined = is_unspaced or (line[1].endswith("-") and line[1][-2:-1].isalnum())
            yield line.end(1), after.start(1), "" if is_joined else " "
