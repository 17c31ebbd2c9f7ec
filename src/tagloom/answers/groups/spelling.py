"""Finds the word that a misspelt or shortened one stands for, among a label's own words."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tagloom.answers.groups.telling import Word, may_be_opposites

_LEAST_TO_MISSPELL, _LEAST_TO_SHORTEN = 5, 3  # letters
_CLEARLY = 0.8  # of the candidates' mentions, that one must have


def corrections(words: Iterable[tuple[Word, int]], language: str) -> dict[str, str]:
    """By stem, from words and their mentions. A name or a dictionary's word is never changed."""
    counts, stems, names = Counter[str](), dict[str, str](), set[str]()
    for given, mentions in words:
        if (lower := given.written.lower()).isalpha():
            counts[lower] += mentions
            stems[lower] = given.stem
            names.update([lower] * (given.is_name or given.written.istitle()))
    known = sorted(each for each in counts if _is_known(each, language))
    near = defaultdict(list)
    for word in known:
        for shorter in {word, *_less_a_letter(word)}:
            near[shorter].append(word)
    found = {}
    for word in sorted(counts.keys() - names - set(known)):
        meant = set[str]()
        if len(word) >= _LEAST_TO_MISSPELL:
            alike = (each for key in (word, *_less_a_letter(word)) for each in near.get(key, ()))
            meant.update(e for e in alike if e[0] == word[0] and counts[e] >= counts[word])
        if len(word) >= _LEAST_TO_SHORTEN:
            following = known[(at := bisect_left(known, word)) : at + 50]
            meant.update(each for each in following if each.startswith(word))
        by_stem = Counter[str]()
        for each in meant:
            by_stem[stems[each]] += counts[each] * (not may_be_opposites(word, each))
        for stem, mentions in by_stem.most_common(1):
            if mentions >= max(1, _CLEARLY * by_stem.total()) and stem != stems[word]:
                found[stems[word]] = stem
    return found


def _less_a_letter(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(len(word)))


def _is_known(word: str, language: str) -> bool:
    import simplemma

    with suppress(ValueError):  # a language that it has no dictionary for
        return simplemma.is_known(word, language)
    return True
