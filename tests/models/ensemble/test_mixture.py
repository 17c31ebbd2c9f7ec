from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom.models.ensemble.mixture import FLOOR, LEAST_WEIGHT, PRIOR_WORDS, fit_weights, mix
from tagloom.models.predictions import SentencePrediction
from tagloom.text.tags import OUTSIDE, may_follow, tag_set, tags_to_spans

TAGS = tag_set("AB")


@given(st.integers(0, 999), st.integers(1, 4), st.floats(0, 1))
def test_a_mixture_gives_the_likeliest_legal_path_of_all(seed, length, share):
    tables = (
        np.random.default_rng(seed).dirichlet([0.4] * len(TAGS), (2, length)).astype(np.float32)
    )
    [found] = mix([[SentencePrediction((), each)] for each in tables], [share, 1 - share], TAGS)
    mean = share * tables[0] + (1 - share) * tables[1]
    paths = [p for p in product(TAGS, repeat=length) if all(map(may_follow, (OUTSIDE, *p), p))]
    best = max(paths, key=lambda p: np.prod([mean[at, TAGS.index(t)] for at, t in enumerate(p)]))
    assert found.spans == tags_to_spans(best)
    assert found.marginals == pytest.approx(mean, abs=1e-6)


@given(st.integers(0, 999))
def test_the_weights_are_the_best_of_a_fine_grid(seed):
    random = np.random.default_rng(seed)
    table = random.beta([random.uniform(1, 4), 2], 1, (80, 2)).astype(np.float32)
    informative = table[np.ptp(table, axis=1) > 0.01] + FLOOR
    grid = np.linspace(0.001, 0.999, 999)
    weights = np.stack([grid, 1 - grid])
    posterior = np.log(informative @ weights).sum(axis=0) + PRIOR_WORDS * np.log(weights).sum(
        axis=0
    )
    assert fit_weights(table)[0] == pytest.approx(grid[posterior.argmax()], abs=0.002)


def test_a_member_that_is_far_behind_is_dropped_and_equal_ones_share():
    good = np.full(2000, 0.9, np.float32)
    assert fit_weights(np.stack([good, good, good / 9], axis=1)).tolist() == [0.5, 0.5, 0]
    assert fit_weights(np.stack([good, good], axis=1)).tolist() == [0.5, 0.5]
    assert min(fit_weights(np.stack([good, good / 9], axis=1)[:5])) > LEAST_WEIGHT
