from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.models.augment.settings import VoteSettings
from tagloom.models.augment.view import NO_ORIGIN, View, whole
from tagloom.models.augment.vote import Ballot, vote
from tagloom.text.document import Span
from tagloom.text.tags import spans_to_tags, tag_set, tags_to_spans

TAGS = tag_set(["LOC", "ORG", "PER"])


def ballot(tags, sureness=0.9):
    numbers = np.array([TAGS.index(tag) for tag in tags], np.int16)
    marginals = np.full((len(tags), len(TAGS)), (1 - sureness) / (len(TAGS) - 1), np.float32)
    marginals[range(len(tags)), numbers] = sureness
    return Ballot(numbers, marginals)


def view(origin, count=1):
    return View(whole(("w",) * len(origin), origin).excerpts, tuple(origin), count)


def voted(rows, counts=None, rule="hard"):
    rows = [row.split() if isinstance(row, str) else row for row in rows]
    views = [
        view(range(len(row)), count)
        for row, count in zip(rows, counts or [1] * len(rows), strict=True)
    ]
    return vote([views], [list(map(ballot, rows))], TAGS, VoteSettings(rule=rule))[0]


def test_the_papers_example():
    # Tom lives in New York: Tom is PER by 3 of 5, New is LOC by 2 of 4, and York is tied.
    rows = [
        "B-PER O O B-LOC I-LOC",
        "B-PER O O B-LOC I-ORG",
        "B-PER O O B-ORG I-ORG",
        "O O O O B-LOC",
    ]
    views = [*(view(range(5)) for _ in rows), view([NO_ORIGIN, 0])]
    ballots = [*(ballot(row.split()) for row in rows), ballot(["B-LOC", "B-ORG"])]
    [result] = vote([views], [ballots], TAGS, VoteSettings())
    assert result.spans == (Span(0, 1, "PER"), Span(3, 5, "LOC"))
    assert result.dissent == pytest.approx([0.4, 0, 0, 0.5, 0.5])


def test_a_tie_joins_the_span_on_its_right():
    assert voted(["B-LOC B-ORG", "B-ORG I-ORG"]).spans == (Span(0, 2, "ORG"),)


def test_touching_spans_stay_apart():
    rows = ["B-PER B-PER", "B-PER B-PER", "B-PER I-PER"]
    assert voted(rows).spans == (Span(0, 1, "PER"), Span(1, 2, "PER"))


def test_a_repeated_view_counts_as_often_as_it_occurs():
    assert voted(["B-LOC", "B-ORG", "B-ORG"], counts=[3, 1, 1]).spans == (Span(0, 1, "LOC"),)


def test_the_soft_vote_weighs_how_sure_each_run_is():
    runs = [[ballot(["B-LOC"], 0.99)], [ballot(["B-ORG"], 0.3)], [ballot(["B-ORG"], 0.3)]]
    labels = [
        vote([[view([0])]], runs, TAGS, VoteSettings(rule=rule))[0].spans[0].label
        for rule in ("hard", "soft")
    ]
    assert labels == ["ORG", "LOC"]


@st.composite
def legal_rows(draw):
    length = draw(st.integers(1, 7))
    row = st.lists(st.sampled_from(TAGS), min_size=length, max_size=length)
    rows = draw(st.lists(row, min_size=1, max_size=5))
    return [spans_to_tags(tags_to_spans(each), length) for each in rows]


@given(legal_rows(), st.sampled_from(["hard", "soft"]))
def test_views_that_agree_keep_their_answer(rows, rule):
    assert voted([rows[0]] * 2, rule=rule).spans == tags_to_spans(rows[0])


@given(legal_rows())
def test_each_word_gets_a_type_with_the_most_votes(rows):
    result = voted(rows)
    assert all(left.end <= right.start for left, right in pairwise(result.spans))
    assert result.marginals.sum(axis=1) == pytest.approx(1, abs=1e-5)
    for at, tag in enumerate(spans_to_tags(result.spans, len(rows[0]))):
        votes = Counter(row[at][2:] for row in rows)
        assert votes[tag[2:]] == max(votes.values())
