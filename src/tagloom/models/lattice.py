"""Viterbi and forward-backward over many sentences at once, in O(words * tags ** 2).

Sentences lie end to end in one array. No sum mixes two of them and none goes through BLAS,
so a sentence's result does not depend on its batch.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagloom.text.tags import OUTSIDE, may_follow

Scores = NDArray[np.float64]
Indices = NDArray[np.intp]

# A legal step keeps at least exp(-100) of the best one's weight, so no sum underflows to zero.
_FLOOR = -100.0
_CELLS_AT_ONCE = 2**17  # of (sentences, from, to): a megabyte, however many tags there are


def begins_span(tags: NDArray[np.integer]) -> NDArray[np.bool_]:
    """`tags` are places in a `tag_set`, here and below."""
    return np.asarray(tags % 2 == 1)


def continues_span(tags: NDArray[np.integer]) -> NDArray[np.bool_]:
    return np.asarray((tags > 0) & (tags % 2 == 0))


def label_numbers(tags: NDArray[np.integer]) -> NDArray[np.integer]:
    """0 for O, and n + 1 for both tags of label n."""
    return (tags + 1) // 2


def legal_transitions(tags: Sequence[str]) -> Scores:
    """(from, to): BIO's rules as scores to add, 0 for a legal step and -inf for any other."""
    return np.where([[may_follow(before, tag) for tag in tags] for before in tags], 0.0, -np.inf)


def legal_starts(tags: Sequence[str]) -> Scores:
    return np.where([may_follow(OUTSIDE, tag) for tag in tags], 0.0, -np.inf)


def steps_of(lengths: Sequence[int]) -> list[Indices]:
    """For each position, the rows of the sentences that reach it, longest sentence first."""
    sizes = np.asarray(lengths, np.intp)
    order = np.argsort(-sizes, kind="stable")
    starts = (np.cumsum(sizes) - sizes)[order]
    reaching = np.searchsorted(-sizes[order], -np.arange(sizes.max()), side="left")
    return [starts[:count] + position for position, count in enumerate(reaching.tolist())]


def best_paths(
    emissions: Scores, lengths: Sequence[int], transitions: Scores, openings: Scores
) -> Indices:
    """Each word's tag on its sentence's best path. A score of -inf forbids a step.

    `emissions` is (words, tags), `transitions` (from, to), and `openings` (tags,).
    """
    steps = steps_of(lengths)
    arrivals = np.ascontiguousarray(transitions.T)  # (to, from)
    best = np.empty_like(emissions)
    best[steps[0]] = emissions[steps[0]] + openings
    at_once = max(1, _CELLS_AT_ONCE // transitions.size)
    for step in steps[1:]:
        for first in range(0, len(step), at_once):
            rows = step[first : first + at_once]
            best[rows] = (best[rows - 1, :, None] + transitions).max(axis=1) + emissions[rows]
    path: Indices = best.argmax(axis=1)  # right for last words; the loop mends the others
    for rows in reversed(steps[1:]):
        path[rows - 1] = (best[rows - 1] + arrivals[path[rows]]).argmax(axis=1)
    return path


def _weights(scores: Scores, top: Scores) -> Scores:
    return np.where(np.isneginf(scores), 0.0, np.exp(np.maximum(scores - top, _FLOOR)))


def _normalised(rows: Scores) -> Scores:
    rows /= rows.sum(axis=1, keepdims=True)
    return rows


def tag_marginals(
    emissions: Scores, lengths: Sequence[int], transitions: Scores, openings: Scores
) -> Scores:
    """(words, tags): the share of all paths' probability that gives the word that tag."""
    steps = steps_of(lengths)
    emit = _weights(emissions, emissions.max(axis=1, keepdims=True))
    move = _weights(transitions, transitions.max())
    forward, backward = np.empty_like(emit), np.ones_like(emit)
    forward[steps[0]] = _normalised(emit[steps[0]] * _weights(openings, openings.max()))
    for rows in steps[1:]:
        forward[rows] = _normalised(np.einsum("sf,ft->st", forward[rows - 1], move) * emit[rows])
    move_back = np.ascontiguousarray(move.T)
    for rows in reversed(steps[1:]):
        ahead = backward[rows] * emit[rows]
        backward[rows - 1] = _normalised(np.einsum("st,tf->sf", ahead, move_back))
    return _normalised(forward * backward)
