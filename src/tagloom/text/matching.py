"""Pairs predicted spans with gold ones, one to one, under each match rule."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from tagloom.text.document import Document, Span
from tagloom.text.match_rule import Match
from tagloom.text.segment import segment

HEAD_WORDS = 5
_GOLD, _PREDICTED = 0, 1

# First word, last word + 1, side, and place in that side's spans.
_Range = tuple[int, int, int, int]


def match_spans(
    gold_document: Document, predicted_spans: Sequence[Span], match: Match
) -> list[tuple[int, int]]:
    """A largest set of (gold index, predicted index) pairs, in O(n log n).

    Labels must be equal. `exact` needs the same characters, `overlap` a shared word of the
    gold document, and `head` a shared word among the last five of each span.
    """
    gold_spans = gold_document.spans
    if not gold_spans or not predicted_spans:
        return []
    if match == "exact":
        return _equal_pairs(gold_spans, predicted_spans)
    sentences = segment(gold_document, "auto").sentences or ()
    starts = [start for sentence in sentences for start, _ in sentence.offsets]
    ends = [end for sentence in sentences for _, end in sentence.offsets]
    by_label: dict[str, list[_Range]] = defaultdict(list)
    for side, spans in ((_GOLD, gold_spans), (_PREDICTED, predicted_spans)):
        for index, span in enumerate(spans):
            first = bisect_right(ends, span.start)
            last = max(bisect_left(starts, span.end), first + 1)
            if match == "head":
                first = max(first, last - HEAD_WORDS)
            by_label[span.label].append((first, last, side, index))
    return sorted(pair for ranges in by_label.values() for pair in _meeting_pairs(ranges))


def _equal_pairs(gold: Sequence[Span], predicted: Sequence[Span]) -> list[tuple[int, int]]:
    waiting: dict[Span, list[int]] = defaultdict(list)
    for index in reversed(range(len(predicted))):
        waiting[predicted[index]].append(index)
    return [(index, waiting[span].pop()) for index, span in enumerate(gold) if waiting.get(span)]


def _meeting_pairs(ranges: list[_Range]) -> Iterator[tuple[int, int]]:
    """Match the range that ends first with the partner that ends first, and repeat.

    That is a maximum matching: any later range that meets this partner also meets every
    other candidate, so choosing it takes nothing away.
    """
    unopened = sorted(ranges, reverse=True)
    open_ranges: tuple[list[tuple[int, int]], ...] = ([], [])  # heaps of (end, index)
    for end in sorted({each[1] for each in ranges}):
        while unopened and unopened[-1][0] < end:
            _, last, side, index = unopened.pop()
            heappush(open_ranges[side], (last, index))
        gold, predicted = open_ranges
        while gold and predicted and end in (gold[0][0], predicted[0][0]):
            yield heappop(gold)[1], heappop(predicted)[1]
        for heap in open_ranges:
            while heap and heap[0][0] == end:
                heappop(heap)
