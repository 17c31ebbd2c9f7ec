"""What the linear scorer sees of a pair: words, distances and labels, each as a 64-bit hash.

All pairs are worked on at once, as a fast model tags thousands of them a second. Saved weights
depend on every line here.
"""

from collections.abc import Iterator
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tagloom.models.details.layout import Numbers
from tagloom.models.details.pairs import Pairs

Hashes = NDArray[np.uint64]
ABSENT = np.uint64(0)
_STEM = 5  # characters
_WORDS_BETWEEN = 7  # that are seen from each end of the gap
_WORDS_INSIDE = 3  # that are seen from each end of a span
_DISTANCES = np.array([0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 40, 64])
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=200_000)
def _forms_of(word: str) -> tuple[int, int, int]:
    """Hashes of its stem and of its shape, and a bit for each of its pairs of characters."""
    plain = word.lower().encode("utf-8", "replace").decode()
    kind = "upper" if word[0].isupper() else "digit" if word[0].isdigit() else plain[-2:]
    pairs = [plain[at : at + 2] for at in range(max(1, len(plain) - 1))]
    bits = sum({1 << crc32(each.encode()) % 63 for each in pairs})
    return 1 + crc32(plain[:_STEM].encode()), 1 + crc32(kind.encode()), bits


def _mixed(*parts: Numbers | NDArray[np.bool_] | Hashes) -> Hashes:
    mixed = np.zeros(len(parts[0]), np.uint64)
    for part in parts:
        mixed = (mixed ^ mixed >> np.uint64(29)) * _MULTIPLIER + part.astype(np.uint64)
    return mixed


class _Text:
    def __init__(self, pairs: Pairs) -> None:
        forms = np.array(list(map(_forms_of, pairs.words)), np.int64).reshape(-1, 3)
        self.stems, self.shapes = forms[:, 0], forms[:, 1]
        self._pairs, edges = pairs, np.array(pairs.word_edges)
        self._start, self._end = edges[pairs.document], edges[pairs.document + 1]
        sums = np.concatenate([[0], self.stems.cumsum()])
        self.sums: Numbers = sums
        self.phrase = sums[pairs.last + 1] - sums[pairs.first]
        bounds = np.stack([pairs.first, pairs.last + 1], axis=1).ravel()
        self.letters = np.bitwise_or.reduceat(np.append(forms[:, 2], 0), bounds)[::2]

    def word(self, places: Numbers, forms: Numbers | None = None) -> Numbers:
        """For each span, the word at its place, or 0 outside the span's document."""
        inside = (self._start <= places) & (places < self._end)
        return (self.stems if forms is None else forms)[places * inside] * inside

    def of_neighbour(self, values: Numbers, step: int) -> Numbers:
        """For each span, the value of the span that is so many on, or -1."""
        same = np.roll(self._pairs.document, -step) == self._pairs.document
        places = np.arange(len(values)) + step
        return np.where(same & (places >= 0) & (places < len(values)), np.roll(values, -step), -1)

    def mention(self, step: int) -> Numbers:
        """For each span, the next (1) or the last (-1) that ends in the same word, or else -1."""
        ends, document = self.stems[self._pairs.last], self._pairs.document
        order = np.lexsort((ends, document))
        other = np.roll(order, -step)
        is_same = (ends[other] == ends[order]) & (document[other] == document[order])
        found = np.empty_like(order)
        found[order] = np.where(is_same & (np.sign(other - order) == step), other, -1)
        return found


def _features(pairs: Pairs) -> Iterator[tuple[int, Hashes, NDArray[np.bool_] | None]]:
    """Each with its family's number, and where it is present if that is not everywhere."""
    text, head, tail = _Text(pairs), pairs.head, pairs.tail
    first, last, label = pairs.first, pairs.last, pairs.label
    left, right = np.minimum(head, tail), np.maximum(head, tail)
    gap, order = first[right] - last[left] - 1, np.sign(tail - head)
    labels = _mixed(order, label[head], label[tail])
    distance = np.searchsorted(_DISTANCES, gap, side="right") - (last[right] <= last[left])
    steps = np.minimum(right - left, 8)
    rivals = _mixed(*(np.minimum(pairs.between(each), 2) for each in (head, tail)))
    sentences = np.minimum(pairs.sentence[right] - pairs.sentence[left], 3)
    ends, starts = text.stems[last], text.stems[first]
    before, after = text.word(first - 1), text.word(last + 1)
    shared = np.bitwise_count(text.letters[head] & text.letters[tail])
    likeness = [4 * shared.astype(int) // np.bitwise_count(text.letters[e]) for e in (head, tail)]
    same = _mixed(*(each[head] == each[tail] for each in (text.phrase, ends, starts)))
    whole_gap = np.where(gap > 0, text.sums[first[right]] - text.sums[last[left] + 1], 0)
    whole: list[tuple[Numbers | Hashes, ...]] = [
        (labels,),
        (labels, distance),
        (labels, steps),
        (labels, rivals),
        (labels, rivals, distance),
        (labels, sentences),
        (labels, sentences, steps),
        (same, order),
        (same, sentences, order),
        (*likeness, order),
        (order, whole_gap * (gap <= 4), np.minimum(gap, 5)),
        (labels, whole_gap * (gap <= 4), np.minimum(gap, 5)),
        (order, ends[head], ends[tail]),
        (text.phrase[head], text.phrase[tail]),
        (order, after[left], before[right]),
        (order, after[left], before[right], steps),
    ]
    for side, other in ((head, tail), (tail, head)):
        for step in (-2, -1, 1, 2):
            whole.append((labels, steps, text.of_neighbour(label, step)[side]))
        for step in (-1, 1):
            whole.append((order, np.minimum(steps, 4), text.of_neighbour(ends, step)[side]))
        for own in (ends, before, after):
            whole += [(order, own[side], label[other]), (labels, own[side], rivals)]
        whole += [
            (text.phrase[side], label[other]),
            (starts[side],),
            (text.shapes[last][side],),
            (order, before[side], after[side]),
            (order, text.word(first - 2)[side]),
            (order, text.word(last + 2)[side]),
            (order, before[side], text.word(first - 2)[side]),
            (order, after[side], text.word(last + 2)[side]),
            (order, text.word(first - 1, text.shapes)[side]),
            (order, text.word(last + 1, text.shapes)[side]),
            (order, ends[side], steps),
            (labels, np.minimum(last - first, 4)[side]),
        ]
    yield from ((family, _mixed(*parts), None) for family, parts in enumerate(whole))
    family = len(whole)
    for at in range(_WORDS_BETWEEN):
        for places, is_there in (
            (last[left] + 1 + at, at < gap),
            (first[right] - 1 - at, at < gap - _WORDS_BETWEEN),
        ):
            stems = text.stems[places * is_there]
            yield family, _mixed(labels, stems), is_there
            yield family + 1, _mixed(order, stems, np.minimum(steps, 3)), is_there
    for at in range(_WORDS_INSIDE):
        for number, side in enumerate((head, tail), family + 2):
            is_there = last[side] - at > first[side]
            yield number, _mixed(text.stems[(last[side] - at - 1) * is_there]), is_there
        # A span's own surroundings, for its attributes.
        yield family + 4, _mixed(text.word(first - 3 - at)[head]), head == tail
        yield family + 5, _mixed(text.word(last + 3 + at)[head]), head == tail
    # A report names a thing several times, and people link only its first or its nearest mention.
    earlier, later = text.mention(-1), text.mention(1)
    is_old, is_nearest = earlier >= 0, _mixed(order, earlier[right] == left)
    repeats = _mixed(order, is_old[head], is_old[tail], later[head] >= 0, later[tail] >= 0)
    from_start = np.minimum(np.arange(len(first)) - np.array(pairs.span_edges)[pairs.document], 3)
    of_mentions: list[tuple[Numbers | NDArray[np.bool_] | Hashes, ...]] = [
        (is_nearest,),
        (is_nearest, before[right]),
        (repeats,),
        (repeats, np.minimum(steps, 4)),
        (repeats, is_nearest),
        (order, is_old[right], before[right], is_nearest),
        (order, from_start[head], from_start[tail]),
        (order, from_start[left], after[left], is_old[right]),
        *((order, ends[side], is_old[head], is_old[tail]) for side in (head, tail)),
    ]
    yield from ((at, _mixed(*parts), None) for at, parts in enumerate(of_mentions, family + 6))


def features_of(pairs: Pairs) -> Hashes:
    """(pairs, features), with `ABSENT` where a pair lacks one."""
    columns = []
    for family, hashes, is_there in _features(pairs):
        hashes = _mixed(hashes, np.full(len(hashes), 1 + family))
        columns.append(hashes if is_there is None else hashes * is_there)
    return np.stack(columns, axis=1)
