"""Nested and overlapping spans as layers of flat tags."""

from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagloom.models.predictions import SentencePrediction, stacked, with_raw_scores
from tagloom.text.document import Span
from tagloom.text.spans import (
    fit_for_training,
    inner_spans,
    layers_worth_training,
    unreachable_spans,
)
from tagloom.text.tags import spans_to_tags, tag_set
from tagloom.text.words import in_layer, word_spans
from tests.tiny import document, nested_reports, reports

TAGS = tag_set("AB")
WORDS = 7
SPANS = st.sets(
    st.builds(
        lambda start, size, label: Span(start, min(WORDS, start + size), label),
        st.integers(0, WORDS - 1),
        st.integers(1, 4),
        st.sampled_from("AB"),
    ),
    min_size=1,
    max_size=6,
)


def labelled(spans):
    return document([["w"] * WORDS], [sorted(spans)])


def predicted(spans, sure=1.0):
    table = np.eye(len(TAGS))[list(map(TAGS.index, spans_to_tags(spans, WORDS)))]
    marginals = (sure * table + (1 - sure) / len(TAGS)).astype(np.float32)
    return SentencePrediction(with_raw_scores(spans, marginals, TAGS), marginals)


@given(SPANS, st.integers(1, 6))
def test_what_training_keeps_is_what_perfect_layers_give_back(spans, count):
    whole, account = labelled(spans), []
    kept = fit_for_training(whole, account, count)
    layers = [word_spans(in_layer([kept], depth)[0])[0] for depth in range(count)]
    for layer in layers:
        assert all(a.end <= b.start for a, b in combinations(layer, 2))
    [found] = stacked([[predicted(layer)] for layer in layers], TAGS)
    assert labelled(found.spans).spans == kept.spans
    assert {(e.start, e.end, e.label) for e in account} == {
        (span.start, span.end, span.label) for span in unreachable_spans(whole, count)
    }
    assert len(kept.spans) + len(account) == len(spans)
    assert count < len(spans) or not account


@given(SPANS)
def test_inner_spans_are_those_that_one_layer_loses(spans):
    whole = labelled(spans)
    assert inner_spans(whole) == set(whole.spans) - set(fit_for_training(whole, []).spans)


def test_layers_that_are_both_unsure_of_a_label_do_not_give_two():
    outer, inner = predicted([Span(1, 3, "A")], 0.1), predicted([Span(1, 3, "B")], 0.1)
    assert next(stacked([[outer], [inner]], TAGS)).spans == (Span(1, 3, "A"),)


def test_a_deeper_layer_adds_nothing_outside_the_spans_above():
    outer, inner = predicted([Span(1, 3, "A")]), predicted([Span(0, 4, "A"), Span(5, 6, "B")])
    assert next(stacked([[outer], [inner]], TAGS)).spans == (Span(1, 3, "A"),)


def test_a_few_overlaps_get_no_layer():
    flat, nested = reports(400, 1), nested_reports(8, 2)
    assert sum(len(inner_spans(each)) for each in nested) in range(10, 24)
    assert layers_worth_training(nested, 4) == 2
    assert layers_worth_training(nested, 1) == 1
    assert layers_worth_training(nested[:2], 4) == 1
    assert layers_worth_training([*flat, *flat, *nested], 4) == 1
