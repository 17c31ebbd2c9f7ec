from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagloom.models.predictions import along_paths, decoded, with_raw_scores
from tagloom.text.tags import may_follow, tag_set, tags_to_spans

TAGS = tag_set("AB")
lengths = st.lists(st.integers(1, 4), min_size=1, max_size=4)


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
