"""The parts of words that spans leave out, as Korean names leave out their particles.

New text has no spans to show where its words must be cut, so it is cut wherever these stand.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import itemgetter

from tagloom.core.stored import Stored
from tagloom.text.document import Document

LONGEST = 8
# If a smaller share of the spans cut a word, cutting every word would cost more than it gains.
LEAST_CUT_SHARE = 0.05
# An affix counts if spans leave it out so often, and in this share of the words that have it.
LEAST_USES, LEAST_USE_SHARE = 2, 0.02


class Affixes(Stored):
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.prefixes or self.suffixes)

    def cut(self, text: str, words: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """Each word without its longest prefix and suffix, which become words of their own."""
        prefixes, suffixes = set(self.prefixes), set(self.suffixes)
        for start, end in words:
            word = text[start:end]
            left = max((n for n in _sizes(word) if word[:n] in prefixes), default=0)
            right = max((n for n in _sizes(word[left:]) if word[-n:] in suffixes), default=0)
            edges = (start, start + left, end - right, end)
            yield from ((a, b) for a, b in pairwise(edges) if a < b)


def _sizes(word: str) -> range:
    return range(1, min(len(word), LONGEST + 1))


def learn_affixes(documents: Iterable[Document]) -> Affixes:
    """From documents that were segmented without regard to their spans."""
    before, after, words = Counter[str](), Counter[str](), Counter[str]()
    spans = cutting = 0
    for document in documents:
        text, sentences = document.text, document.sentences or ()
        offsets = [each for sentence in sentences for each in sentence.offsets]
        words.update(word for sentence in sentences for word in sentence.words)
        for span in document.spans or ():
            first = bisect_right(offsets, span.start, key=itemgetter(0))
            last = bisect_right(offsets, span.end - 1, key=itemgetter(0))
            is_inside = first > 0 and span.start < offsets[first - 1][1]
            prefix = text[offsets[first - 1][0] : span.start] if is_inside else ""
            suffix = text[span.end : offsets[last - 1][1]] if last else ""
            before[prefix] += 1
            after[suffix] += 1
            spans, cutting = spans + 1, cutting + bool(prefix or suffix)
    if cutting < LEAST_CUT_SHARE * spans:
        return Affixes()
    starts, ends = Counter[str](), Counter[str]()
    for word, count in words.items():
        starts.update(dict.fromkeys((word[:n] for n in _sizes(word)), count))
        ends.update(dict.fromkeys((word[-n:] for n in _sizes(word)), count))
    return Affixes(prefixes=_usual(before, starts), suffixes=_usual(after, ends))


def _usual(uses: Counter[str], bearers: Counter[str]) -> tuple[str, ...]:
    return tuple(
        affix
        for affix, count in sorted(uses.items())
        if bearers[affix] and count >= max(LEAST_USES, LEAST_USE_SHARE * bearers[affix])
    )
