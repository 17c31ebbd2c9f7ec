"""Places spans that their file gives as phrases, with no offsets."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tagloom.formats.detect.span_rows import PHRASE_GAP
from tagloom.formats.mapping.offsets import Mark, cuts_word


def places_of(text: str, phrase: str) -> Iterator[tuple[int, int]]:
    """Where a phrase stands as whole words; failing that, in another case or inside a word."""
    pattern = r"\s*".join(map(re.escape, phrase.split()))
    for flags, whole in ((0, True), (re.IGNORECASE, True), (0, False)):
        found = [each.span() for each in re.finditer(pattern, text, flags)] if pattern else []
        if found := [at for at in found if not (whole and cuts_word(text, *at))]:
            yield from found
            return


def by_phrase(marks: Sequence[Mark], text: str) -> tuple[list[Mark], int]:
    """Marks for phrases with no offsets, and how many stood in more places than were listed."""
    listings: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        phrase = (mark.quote or "").strip()
        for part in [phrase] if any(places_of(text, phrase)) else PHRASE_GAP.split(phrase):
            listings[part].append(replace(mark, quote=part))
    placed, repeated = [], 0
    taken = bytearray(len(text))
    for phrase in sorted(listings, key=len, reverse=True):
        group, places = listings[phrase], list(places_of(text, phrase))
        # "pump" is not meant inside "feed pump" where it also stands alone.
        places = [(s, e) for s, e in places if not (taken[s] and taken[e - 1])] or places
        if not places:
            placed += [replace(mark, refusal="phrase_not_found") for mark in group]
            continue
        pairs = list(zip(group, places, strict=False))
        if len(group) != len(places):
            repeated += len(places) > 1
            pairs = [(mark, at) for mark in {m.label: m for m in group}.values() for at in places]
        for mark, (start, end) in pairs:
            placed.append(replace(mark, start=start, end=end, quote=None))
            taken[start:end] = b"\1" * (end - start)
    return placed, repeated
