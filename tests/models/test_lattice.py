from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagloom.models.lattice import best_paths, tag_marginals
from tagloom.text.tags import may_follow, tag_set

TAGS = tag_set("xy")
LEGAL = np.array([[may_follow(a, b) for b in TAGS] for a in TAGS])
OPENINGS = np.where(LEGAL[0], 0.0, -np.inf)


def random_lattice(seed, lengths, scale=2.0):
    random = np.random.default_rng(seed)
    transitions = np.where(LEGAL, random.normal(0, scale, LEGAL.shape), -np.inf)
    return random.normal(0, scale, (sum(lengths), len(TAGS))), lengths, transitions, OPENINGS


def by_enumeration(emissions, transitions):
    words = np.arange(len(emissions))
    paths = np.array(list(product(range(len(TAGS)), repeat=len(words))))
    scores = OPENINGS[paths[:, 0]] + emissions[words, paths].sum(axis=1)
    scores += transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
    marginals = np.zeros_like(emissions)
    np.add.at(marginals, (words, paths), (np.exp(scores) / np.exp(scores).sum())[:, None])
    return paths[scores.argmax()], marginals


@given(st.integers(0, 10_000), st.lists(st.integers(1, 4), min_size=1, max_size=5))
def test_a_batch_equals_enumerating_every_path_of_each_sentence(seed, lengths):
    emissions, _, transitions, _ = lattice = random_lattice(seed, lengths)
    paths, marginals = best_paths(*lattice), tag_marginals(*lattice)
    for start, end in pairwise(np.cumsum([0, *lengths])):
        path, expected = by_enumeration(emissions[start:end], transitions)
        assert paths[start:end].tolist() == path.tolist()
        np.testing.assert_allclose(marginals[start:end], expected, atol=1e-9)


def test_huge_scores_on_a_long_sentence_stay_finite_and_legal():
    lattice = random_lattice(0, [2_000], scale=5_000)
    path = best_paths(*lattice)
    assert LEGAL[0, path[0]] and LEGAL[path[:-1], path[1:]].all()
    np.testing.assert_allclose(tag_marginals(*lattice).sum(axis=1), 1)


def test_paths_are_the_same_when_a_step_is_done_in_parts(monkeypatch):
    lattice = random_lattice(0, [3, 1, 7, 4] * 5)
    whole = best_paths(*lattice)
    monkeypatch.setattr("tagloom.models.lattice._CELLS_AT_ONCE", 3 * len(TAGS) ** 2)
    assert best_paths(*lattice).tolist() == whole.tolist()
