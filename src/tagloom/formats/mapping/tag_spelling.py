"""Columns of tags: how each spells them, and which are layers of one corpus."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from tagloom.core.translation import marked
from tagloom.formats.mapping.offsets import Mark
from tagloom.formats.options import ReadOptions
from tagloom.text.document import Span
from tagloom.text.tags import OUTSIDE, TAG, UNTYPED_LABEL, tags_to_spans

NO_TAG = "_"
TAG_HELP = marked("Tags look like O, B-Part and I-Part.")

Key = TypeVar("Key", int, str)

_OTHER_OUTSIDES = ("", "o", "0", "-", "*", "Ｏ")
_SUFFIX_TAG = re.compile(r"(\S.*)[-_]([BIESLU])")
_LOWER_TAG = re.compile(r"[bieslu][-_]\S.*")
_CHUNKS = frozenset(
    ["NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"]
)


def is_typed(cell: str) -> bool:
    return len(cell) > 2 and bool(TAG.fullmatch(cell))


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

    def has_labels(self, cells: Iterable[str]) -> bool:
        return any(len(self[cell] or "") > 2 for cell in cells)


def _is_bare_label(cell: str) -> bool:
    return cell[:1].isalpha() and not TAG.fullmatch(cell.upper())


def holds_typed_tags(cells: Counter[str], names: Sequence[str] | None = None) -> bool:
    """Whether a column is tags beyond doubt, in any spelling. A few bad cells do not matter."""
    if len(cells) > 2000:
        return False
    spelling = Spelling(cells, names)
    bad = sum(count for cell, count in cells.items() if spelling[cell] is None)
    is_marked = not spelling.is_bare or OUTSIDE in cells
    return is_marked and bad * 10 <= cells.total() and spelling.has_labels(cells)


def may_hold_tags(cells: Counter[str]) -> bool:
    """Whether a column could be tags that need the user's word: numbers, or bare labels."""
    usual, count = cells.most_common(1)[0] if cells else ("", 0)
    return usual in ("0", "o", "-") and 1 < len(cells) < 200 and count * 2 >= cells.total()


def spans_of(layers: Mapping[Key, Sequence[str]], options: ReadOptions) -> Sequence[Span | Mark]:
    """A sentence's spans, in words, from the tags of each layer."""
    found: list[Span | Mark] = []
    for name, tags in layers.items():
        for span in tags_to_spans(tags):
            if span.label == UNTYPED_LABEL and len(layers) > 1 and isinstance(name, str):
                span = replace(span, label=name)  # bare B and I: only the column tells them apart
            is_stray = options.strict_tags and tags[span.start][0] not in "BSU"
            found.append(
                Mark(span.start, span.end, span.label, refusal="stray_tag") if is_stray else span
            )
    return found


def choose_layers(
    columns: Mapping[Key, Sequence[str]], main: Key, options: ReadOptions
) -> tuple[list[Key], list[Key]]:
    """The columns to read, and the others that hold spans, from a sample of each one's tags.

    Columns that share labels are layers, unless they are two versions of the same spans, as
    gold and predicted tags are.
    """
    spans = {key: set(tags_to_spans(tags)) for key, tags in columns.items()}
    labels = {key: {span.label for span in found} - {UNTYPED_LABEL} for key, found in spans.items()}

    def is_layer(key: Key) -> bool:
        alike, fewer = spans[key] & spans[main], min(len(spans[key]), len(spans[main]))
        shares = labels[key] & labels[main] - _CHUNKS
        return bool(shares) and not options.one_layer and len(alike) * 10 < fewer

    chosen = [key for key in columns if key == main or is_layer(key)]
    return chosen, [key for key in columns if key not in chosen and spans[key]]


def are_chunks(tags: Iterable[str]) -> bool:
    """CoNLL-2003's phrase chunks, which are no labels."""
    return {tag[2:] for tag in set(tags) - {OUTSIDE}} <= _CHUNKS
