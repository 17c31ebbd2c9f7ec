"""From a cell in which a person lists one label's phrases, to their places in the row's text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tagloom.core.translation import tr
from tagloom.formats.containers.files import shown
from tagloom.formats.mapping.offsets import Range
from tagloom.formats.mapping.phrase_lines import PhraseFinder, folded

_SEPARATOR = re.compile(r"[,;、，；]")
_MOST_CHOICES = 6


@dataclass
class PhraseCell:
    places: set[Range] = field(default_factory=set)
    mistakes: list[str] = field(default_factory=list)


def lines_of(cell: str, finder: PhraseFinder) -> list[str]:
    """People who do not know Alt+Enter part their phrases with commas."""
    lines: list[str] = []
    for line in filter(None, map(str.strip, cell.splitlines())):
        parts = [part.strip() for part in _SEPARATOR.split(line) if part.strip()]
        is_a_list = not finder.places(line) and any(map(finder.places, parts))
        lines += parts if is_a_list else [line]
    return lines


def read_cell(cell: str, finder: PhraseFinder, guesses: Sequence[Range] = ()) -> PhraseCell:
    """`guesses` are the places of the phrases that `tag` wrote in the cell, without brackets."""
    guessed = [finder.text[start:end] for start, end in guesses]
    if cell.split() == " ".join(guessed).split():
        return PhraseCell(set(guesses))
    lines = lines_of(cell, finder)
    listed, read = Counter(map(folded, lines)), PhraseCell()
    # Lines with one possible place come first, as they narrow down the others.
    distinct = {folded(line): (line, finder.places(line)) for line in lines}
    for key, (line, places) in sorted(distinct.items(), key=lambda e: (len(e[1][1]), -len(e[0]))):
        kept = [at for at, phrase in zip(guesses, guessed, strict=True) if folded(phrase) == key]
        # "pump" is not meant inside "feed pump" where it also stands alone.
        free = [(a, b) for a, b in places if not any(c <= a and b <= d for c, d in read.places)]
        if len(kept) == listed[key]:
            read.places.update(kept)
        elif places and len(places) <= listed[key]:
            read.places.update(places)
        elif free and len(free) <= listed[key]:
            read.places.update(free)
        else:
            read.mistakes.append(_mistake(line, places, finder))
    return read


def _mistake(line: str, places: Sequence[Range], finder: PhraseFinder) -> str:
    def choices(among: Sequence[Range]) -> str:
        listed = [f'"{finder.line_for(*place)}"' for place in among[:_MOST_CHOICES]]
        return tr(" or ").join(listed) + ", ..." * (len(among) > _MOST_CHOICES)

    if places:
        return tr(
            "{phrase} is in {count} places. Write each one that you mean like this: {choices}",
            phrase=shown(line),
            count=len(places),
            choices=choices(places),
        )
    if inside := finder.inside_words(line):
        return tr(
            "{phrase} is only part of a word. Write the whole word or, if you mean that part: "
            "{choices}",
            phrase=shown(line),
            choices=choices(inside),
        )
    return tr(
        "{phrase} is not in the row's text. Copy it from there or, for no phrase, leave the cell "
        "empty.",
        phrase=shown(line),
    )
