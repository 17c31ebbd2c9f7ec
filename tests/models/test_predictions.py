from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagloom.models.predictions import (
    along_paths,
    decoded,
    from_spans,
    load_predictions,
    load_spans,
    save_predictions,
    with_raw_scores,
)
from tagloom.text.document import Span
from tagloom.text.tags import may_follow, tag_set, tags_to_spans
from tagloom.text.words import with_word_spans
from tests.tiny import document

TAGS = tag_set("AB")
lengths = st.lists(st.integers(1, 4), min_size=1, max_size=4)
WORDS = 9
scored_spans = st.lists(
    st.builds(
        lambda start, size, label, score: Span(start, start + size, label, score),
        st.integers(0, WORDS - 4),
        st.integers(1, 4),
        st.sampled_from("AB"),
        st.sampled_from([0.625, 0.75, 1.0]),
    ),
    max_size=5,
    unique=True,
)


def tables(sizes, seed):
    whole = np.random.default_rng(seed).dirichlet([0.5] * len(TAGS), sum(sizes)).astype(np.float32)
    return whole, np.split(whole, np.cumsum(sizes)[:-1])


@given(lengths, st.integers(0, 10_000))
def test_any_path_gives_the_spans_and_scores_of_one_sentence_at_a_time(sizes, seed):
    whole, parts = tables(sizes, seed)
    path = np.random.default_rng(seed).integers(len(TAGS), size=sum(sizes))
    paths = np.split(path, np.cumsum(sizes)[:-1])
    for found, own, table in zip(along_paths(path, whole, sizes, TAGS), paths, parts, strict=True):
        expected = with_raw_scores(tags_to_spans([TAGS[tag] for tag in own]), table, TAGS)
        assert [(s, s.score) for s in found.spans] == [(s, s.score) for s in expected]
        assert np.array_equal(found.marginals, table)


@given(lengths, st.integers(0, 10_000))
def test_decoding_finds_the_best_of_all_legal_paths(sizes, seed):
    whole, parts = tables(sizes, seed)
    for found, table in zip(decoded(whole, sizes, TAGS), parts, strict=True):
        every = product(TAGS, repeat=len(table))
        legal = (path for path in every if all(map(may_follow, ("O", *path), path)))
        best = max(
            legal, key=lambda p: np.prod([float(table[n, TAGS.index(t)]) for n, t in enumerate(p)])
        )
        assert found.spans == tags_to_spans(best)


def test_a_spans_tags_get_its_score_and_o_gets_the_rest():
    found = from_spans([Span(3, 4, "B", 1.0), Span(0, 2, "A", 0.75)], 4, TAGS)
    assert [(s, s.score) for s in found.spans] == [(Span(0, 2, "A"), 0.75), (Span(3, 4, "B"), 1)]
    assert found.marginals.tolist() == [
        [0.25, 0.75, 0, 0, 0],
        [0.25, 0, 0.75, 0, 0],
        [1, 0, 0, 0, 0],
        [0, 0, 0, 1, 0],
    ]
    assert found.inner == ()
    assert from_spans([], 2, TAGS).marginals.tolist() == [[1, 0, 0, 0, 0]] * 2


def test_a_nested_span_has_a_deeper_layer_which_repeats_what_has_nothing_inside():
    outer, inner, alone = Span(0, 3, "A", 0.75), Span(1, 2, "B", 0.625), Span(4, 5, "A", 1.0)
    found = from_spans([inner, alone, outer], 5, TAGS)
    assert found.spans == (outer, inner, alone)
    assert [each.spans for each in found.inner] == [(inner, alone)]
    assert found.marginals[:, 0].tolist() == [0.25, 0.25, 0.25, 1, 0]
    assert found.layer(1).marginals[:, 0].tolist() == [1, 0.375, 1, 1, 0]


@given(scored_spans)
def test_any_spans_come_back_from_the_marginals_of_their_layers(spans):
    found, scores = from_spans(spans, WORDS, TAGS), {}
    assert found.spans == tuple(sorted(spans))
    for layer in (found, *found.inner):
        assert layer.marginals.min() >= 0 and (layer.marginals.sum(axis=1) == 1).all()
        [best] = decoded(layer.marginals, [WORDS], TAGS)
        assert set(best.spans) - scores.keys() or not spans  # no layer is idle
        scores |= {span: span.score for span in best.spans}
    assert scores == {span: span.score for span in spans}


@given(st.lists(scored_spans, min_size=1, max_size=3))
def test_sentences_that_nest_to_different_depths_are_stored_whole(tmp_path_factory, spans):
    folder, text = tmp_path_factory.mktemp("run"), document([["word"] * WORDS] * len(spans))
    found = [from_spans(each, WORDS, TAGS) for each in spans]
    save_predictions(folder, "cv", [text], TAGS, found)
    assert load_spans(folder, "cv")[0].spans == with_word_spans([text], spans)[0].spans
    for before, after in zip(found, load_predictions(folder, "cv")[1], strict=True):
        for depth in range(5):
            assert np.array_equal(before.layer(depth).marginals, after.layer(depth).marginals)
