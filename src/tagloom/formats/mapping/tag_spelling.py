"""The ways in which a column of tags is spelt: B-Part, b-Part, Part-B, Part, or a number."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from tagloom.core.errors import InputError, Option
from tagloom.core.translation import marked, tr
from tagloom.formats.clues import NO_TAG, is_typed
from tagloom.formats.containers.files import bad_input, shown
from tagloom.text.tags import OUTSIDE, TAG

TAG_HELP = marked("Tags look like O, B-Part and I-Part.")


_OTHER_OUTSIDES = ("", "o", "0", "-", "*", "Ｏ")
_SUFFIX_TAG = re.compile(r"(\S.*)[-_]([BIESLU])")
_LOWER_TAG = re.compile(r"[bieslu][-_]\S.*")


def _from_suffix(cell: str) -> str | None:
    found = _SUFFIX_TAG.fullmatch(cell)
    return found and f"{found[2]}-{found[1]}"


def _from_lower(cell: str) -> str | None:
    return cell[0].upper() + cell[1:] if _LOWER_TAG.fullmatch(cell) else None


def _from_prefix(cell: str) -> str | None:
    return cell if TAG.fullmatch(cell) else None


def _from_bare(cell: str) -> str | None:
    return _from_prefix(cell) or (f"I-{cell}" if cell else None)


class Spelling(dict[str, str | None]):
    """Maps a column's cells to tags such as B-Part, and to None where a cell is no tag.

    The column as a whole decides, so that one slip, such as 0 for O, is still an error.
    """

    def __init__(self, cells: Counter[str], names: Sequence[str] | None = None) -> None:
        super().__init__({OUTSIDE: OUTSIDE, NO_TAG: OUTSIDE})
        self.numbered = names is not None and any(map(str.isdecimal, cells))
        outside = OUTSIDE if OUTSIDE in cells else max(_OTHER_OUTSIDES, key=lambda c: cells[c])
        others = [cell for cell in cells if cell not in (outside, NO_TAG)]
        self.is_bare = False
        self._as_tag: Callable[[str], str | None] = _from_prefix
        if names is not None and self.numbered:
            by_name = Spelling(Counter(names))
            self.update({str(number): by_name[name] for number, name in enumerate(names)})
            return
        if cells[outside]:
            self[outside] = OUTSIDE
        prefixed = sum(map(is_typed, others))
        suffixed = [tag for tag in map(_from_suffix, others) if tag]
        if len(suffixed) > max(prefixed, len(others) / 2) and any(t[0] in "BI" for t in suffixed):
            self._as_tag = _from_suffix
        elif not prefixed and others and all(map(_from_lower, others)):
            self._as_tag = _from_lower
        elif cells[outside] and others and all(map(_is_bare_label, others)):
            self._as_tag, self.is_bare = _from_bare, True

    def __missing__(self, cell: str) -> str | None:
        self[cell] = tag = self._as_tag(cell)
        return tag

    def tags(self, cells: Sequence[str], file: str | Path, lines: Iterable[int]) -> list[str]:
        tags = [tag for cell in cells if (tag := self[cell])]
        if len(tags) == len(cells):
            return tags
        line, cell = next(each for each in zip(lines, cells, strict=False) if not self[each[1]])
        if self.numbered:
            cause = tr("the tag {cell} has no name. List them all, from 0 up, with {option}.")
            raise bad_input(file, line, cause, cell=shown(cell), option=Option("tag_names"))
        raise not_a_tag(file, line, cell)


def not_a_tag(file: str | Path, line: int, cell: object) -> InputError:
    cause = tr("{cell} is not a tag. {help} Correct it, or name another column with {option}.")
    option = Option("tag_column")
    return bad_input(file, line, cause, cell=shown(cell), help=tr(TAG_HELP), option=option)


def _is_bare_label(cell: str) -> bool:
    return cell[:1].isalpha() and not TAG.fullmatch(cell.upper())


def holds_typed_tags(cells: Counter[str], names: Sequence[str] | None = None) -> bool:
    """Whether a column is tags beyond doubt, in any spelling. A few bad cells do not matter."""
    if len(cells) > 2000:
        return False
    spelling = Spelling(cells, names)
    bad = sum(count for cell, count in cells.items() if spelling[cell] is None)
    is_marked = not spelling.is_bare or OUTSIDE in cells
    has_labels = any(len(spelling[cell] or "") > 2 for cell in cells)
    return is_marked and bad * 10 <= cells.total() and has_labels


def may_hold_tags(cells: Counter[str]) -> bool:
    """Whether a column could be tags that need the user's word: numbers, or bare labels."""
    usual, count = cells.most_common(1)[0] if cells else ("", 0)
    return usual in ("0", "o", "-") and 1 < len(cells) < 200 and count * 2 >= cells.total()
