"""Cuts a passage that is past the encoder's limit into overlapping windows."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain


@dataclass(frozen=True, slots=True)
class Window:
    pieces: list[int]
    first_pieces: list[int]  # where each word that this window answers for begins
    last_pieces: list[int]  # and where it ends


def cut_windows(
    word_pieces: Sequence[Sequence[int]], limit: int, prefix: list[int], suffix: list[int]
) -> list[Window]:
    """Windows of whole words. Each word takes its vector from just one of them.

    Neighbours overlap by about a quarter and meet in the middle of it, so that no word is
    read at a cut edge. Every word must have pieces, and fit a window by itself.
    """
    room = limit - len(prefix) - len(suffix)
    starts = [0, *accumulate(map(len, word_pieces))]
    word_count = len(word_pieces)
    windows = []
    first = answered = 0
    while answered < word_count:
        stop = bisect_right(starts, starts[first] + room) - 1
        following = max(first + 1, bisect_left(starts, starts[stop] - room // 4))
        answer_to = stop if stop == word_count else (following + stop + 1) // 2
        if answer_to > answered:
            shift = len(prefix) - starts[first]
            pieces = [*prefix, *chain.from_iterable(word_pieces[first:stop]), *suffix]
            edges = [at + shift for at in starts[answered : answer_to + 1]]
            windows.append(Window(pieces, edges[:-1], [at - 1 for at in edges[1:]]))
            answered = answer_to
        first = following
    return windows
