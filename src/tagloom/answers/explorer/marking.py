"""Cuts a record's text at its spans' edges, so that any spans can be drawn, nested or crossing."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tagloom.answers.query.records import Mention, Record

MOST_CHARACTERS, MOST_MENTIONS = 20_000, 1_000  # of one record, that a page draws


@dataclass(frozen=True, slots=True)
class Stretch:
    text: str
    inside: list[Mention]  # the innermost is last
    ending: list[Mention]


def stretches(record: Record) -> Iterator[Stretch]:
    text = record.text[:MOST_CHARACTERS]
    starting, inside = defaultdict(list), list[Mention]()
    for each in record.mentions[:MOST_MENTIONS]:
        if each.end <= len(text):
            starting[each.start].append(each)
    edges = {0, len(text), *starting, *(each.end for own in starting.values() for each in own)}
    for start, end in pairwise(sorted(edges)):
        inside = [each for each in inside if each.end > start]
        inside += sorted(starting.get(start, ()), key=lambda each: -each.end)
        yield Stretch(text[start:end], inside, [each for each in inside[::-1] if each.end == end])
    if len(text) < len(record.text):
        yield Stretch(" …", [], [])
