"""Finds texts that are copies or near-copies of one another, in near-linear time.

Similarity is the Jaccard index of word pairs. MinHash bands (Broder 1997) propose a bounded
number of candidates for each text, and each one is then measured exactly.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

NEAR, NEAR_IN_LETTERS = 0.7, 0.6
SHORT = 60  # letters. Longer texts have most pairs of letters in common, whatever they say.
_BANDS, _ROWS = 16, 3  # a pair at the threshold shares a band 999 times in 1,000
_MULTIPLIERS = np.random.default_rng(0).integers(0, 1 << 63, (_BANDS, _ROWS), np.uint64) * 2 + 1
_LEAST_ADDED = 20  # a few added texts that are alike are copies, and no template
_NUMBER = re.compile(r"\d+")

Words = Sequence[str]


def near_copies(
    texts: Sequence[Words], among: Sequence[Words], least: float = NEAR
) -> Iterator[dict[int, float]]:
    """For each text, the places in `among` that hold a near-copy of it, and how similar each is."""
    candidates = []  # for each band and text, the first of `among` that is equal there, or -1
    for wanted, offered in zip(_bands(texts), _bands(among), strict=True):
        values, firsts = np.unique(offered, return_index=True)
        at = np.searchsorted(values, wanted).clip(max=len(values) - 1)
        candidates.append(np.where(values[at] == wanted, firsts[at], -1))
    for words, places in zip(texts, np.stack(candidates, axis=1).tolist(), strict=True):
        measured = {
            place: similarity(words, among[place])
            for place in sorted(set(places) - {-1})
            # The length test keeps one huge document from being read for every small one.
            if len(words) <= 2 * len(among[place]) <= 4 * len(words)
        }
        yield {place: each for place, each in measured.items() if each >= least}


def similarity(one: Words, other: Words) -> float:
    if one is other:
        return 1.0
    left, right = (set(pairwise(["", *map(str.lower, words), ""])) for words in (one, other))
    return len(left & right) / len(left | right)


def _bands(texts: Sequence[Words]) -> NDArray[np.uint64]:
    """(bands, texts). Similar texts are likely to be equal in some band."""
    words = [word for text in texts for word in ("", *text)]
    code = {word: crc32(word.lower().encode("utf-8", "replace")) for word in set(words)}
    codes = np.array([code[word] for word in (*words, "")], np.uint64)
    pairs = (codes[:-1] << np.uint64(32) | codes[1:]) * _MULTIPLIERS[0, 0]
    pairs ^= pairs >> np.uint64(29)
    starts = np.cumsum([0, *(len(text) + 1 for text in texts[:-1])])
    bands = np.zeros((_BANDS, len(starts)), np.uint64)
    for band, multipliers in zip(bands, _MULTIPLIERS, strict=True):
        for multiplier in multipliers:
            band += np.minimum.reduceat(pairs * multiplier, starts)
    return bands


def first_copies(texts: Sequence[Words], original: int = 0) -> list[int]:
    """For each text, the place of the first one that a chain of copies and near-copies joins it to.

    Case, width, punctuation and the values of numbers make no difference, so that the shortest
    texts have near-copies too. Where most of the texts would be joined, they are written to one
    template, as new ones will be. Of those, only the ones that are equal count. Texts after
    the first `original` were added later. They may have a template of their own, but they do not
    change what the earlier ones count as.
    """
    if not texts:
        return []
    folded = [[unicodedata.normalize("NFKC", word).casefold() for word in each] for each in texts]
    plain = [[_NUMBER.sub("0", w) for w in each if any(map(str.isalnum, w))] for each in folded]
    earlier = _first_equal(plain)

    def first(place: int) -> int:
        while earlier[place] != place:
            earlier[place] = earlier[earlier[place]]  # so that the next walk is shorter
            place = earlier[place]
        return place

    def join(forms: Mapping[int, Words], least: float) -> None:
        places, compared = [*forms], [*forms.values()]
        for place, others in zip(places, near_copies(compared, compared, least), strict=False):
            for other in others:
                low, high = sorted((first(place), first(places[other])))
                earlier[high] = low

    join(dict(enumerate(folded)), NEAR)
    join(dict(enumerate(plain)), NEAR)
    # In a short text one changed word breaks most pairs of words, so its letters are compared too.
    letters = enumerate(map("".join, plain))
    join({place: each for place, each in letters if len(each) <= SHORT}, NEAR_IN_LETTERS)
    firsts = list(map(first, range(len(texts))))
    original = original or len(texts)
    templates = _majority(firsts[:original], 1)
    templates |= {each for each in _majority(firsts[original:], _LEAST_ADDED) if each >= original}
    both = zip(firsts, _first_equal(folded), strict=True)
    return [equal if near in templates else near for near, equal in both]


def _majority(firsts: Sequence[int], least: int) -> set[int]:
    counts = Counter(firsts).most_common(1)
    return {first for first, count in counts if count >= least and 2 * count > len(firsts)}


def _first_equal(texts: Sequence[Words]) -> list[int]:
    seen: dict[str, int] = {}
    return [seen.setdefault("".join(words), place) for place, words in enumerate(texts)]
