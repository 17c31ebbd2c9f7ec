"""The rival that learned relations must beat: each span is linked to its nearest neighbour."""

import numpy as np

from tagloom.models.details.layout import Numbers
from tagloom.models.details.pairs import Pairs, Table


def _rules(pairs: Pairs) -> Numbers:
    """For a head and its nearest span of a label, a number for their labels and order. Else 0."""
    labels = pairs.label[pairs.head] * pairs.label_count + pairs.label[pairs.tail]
    is_nearest = (pairs.between(pairs.tail) == 0) & (pairs.head != pairs.tail)
    return np.where(is_nearest, 1 + 2 * labels + (pairs.tail > pairs.head), 0)


def nearest_links(learned: Pairs, pairs: Pairs) -> Table:
    """1 for the commonest type of each rule, among the rules that together give the best F."""
    right = np.zeros((1 + 2 * learned.label_count**2, learned.allowed.shape[1]))
    rules = _rules(learned) * learned.known.any(axis=1)
    np.add.at(right, rules, learned.wanted)
    right[0] = 0
    hits, found = right.max(axis=1), np.bincount(rules, minlength=len(right))
    ranked = np.argsort(-hits / found.clip(1), kind="stable")[: np.count_nonzero(hits)]
    links = np.zeros(right.shape, np.float32)
    if len(ranked):
        gold = learned.wanted[learned.head != learned.tail].sum()
        kept = ranked[: 1 + np.argmax(hits[ranked].cumsum() / (found[ranked].cumsum() + gold))]
        links[kept, right[kept].argmax(axis=1)] = 1
    return links[_rules(pairs)]
