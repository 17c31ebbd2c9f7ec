from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.evaluation.review.places import PlaceFinder, differences
from tagloom.text.document import Span
from tagloom.text.tags import may_follow, tag_set, tags_to_spans

TAGS = tag_set(["A", "B"])
FINDER = PlaceFinder(TAGS)
taggings = st.lists(st.sampled_from(TAGS), min_size=1, max_size=8)


def random_scores(seed, length):
    return (3 * np.random.default_rng(seed).normal(size=(length, len(TAGS)))).astype(np.float32)


@given(st.integers(0, 999), st.integers(1, 4))
def test_best_spans_are_the_best_legal_sequence(seed, length):
    scores = random_scores(seed, length)
    legal = [
        path
        for path in product(TAGS, repeat=length)
        if all(may_follow(*pair) for pair in pairwise(("O", *path)))
    ]
    best = max(legal, key=lambda path: sum(scores[i, TAGS.index(t)] for i, t in enumerate(path)))
    assert FINDER.best_spans(scores) == tags_to_spans(best)


@given(taggings, st.integers(0, 999))
def test_every_suggestion_can_be_taken_without_overlap(tags, seed):
    spans = set(tags_to_spans(tags))
    for place in FINDER.find(tags_to_spans(tags), random_scores(seed, len(tags))):
        assert set(place.present) <= spans
        assert len(FINDER.changes(place)[0])
        spans = spans - set(place.present) | set(place.suggested)
    assert all(one.end <= two.start for one, two in pairwise(sorted(spans)))


@pytest.mark.parametrize(
    ("present", "suggested", "kinds"),
    [
        ([], [(0, 2, "A")], ["missing span"]),
        ([(0, 2, "A")], [], ["spurious span"]),
        ([(0, 2, "A")], [(0, 2, "B")], ["wrong label"]),
        ([(0, 1, "A"), (1, 2, "A")], [(0, 2, "A")], ["wrong boundary"]),
        ([(0, 1, "A")], [(1, 2, "A")], ["spurious span", "missing span"]),
        ([(0, 1, "A")], [(0, 1, "A")], []),
    ],
)
def test_kinds(present, suggested, kinds):
    places = differences([Span(*s) for s in present], [Span(*s) for s in suggested])
    assert [place.kind for place in places] == kinds


def test_simple_slips_are_less_rare_than_compound_ones():
    right = Span(1, 3, "A")
    slips = [[], [Span(1, 3, "B")], [Span(0, 3, "A")], [Span(0, 4, "A")], [Span(0, 4, "B")]]
    rarities = [differences(slip, [right])[0].rarity(labels=3) for slip in slips]
    assert all(one < two for one, two in pairwise(rarities))
