"""The loss and the decoder against enumerating every path."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tagloom.models.augment.examples import Example
from tagloom.models.augment.scheme import BARRED, joint_scheme, own_scheme, two_head_scheme
from tagloom.models.augment.view import NO_ORIGIN, whole
from tagloom.models.neural.blueprint import Blueprint, HeadSizes
from tagloom.models.neural.network import Network
from tagloom.text.tags import may_follow
from tests.tiny import record_of_width

PAIRS = {"P|X": ("P", "X"), "P|O": ("P", None), "O|X": (None, "X")}
SCHEMES = [own_scheme(["P", "Q"]), joint_scheme(PAIRS, ["P"], ["X"]), two_head_scheme(["P"], ["X"])]
ORIGINS = [(0,), (0, 1, 2), (1, 2, NO_ORIGIN), (NO_ORIGIN, 0, 1), (2, NO_ORIGIN, 0)]


def random_network(scheme, seed):
    torch.manual_seed(seed)
    head = HeadSizes(projection=4, hidden=4, spelling=False)
    network = Network(Blueprint(scheme=scheme, encoder=record_of_width(4), head=head))
    for weights in network.head.crf.parameters():
        weights.data += torch.randn_like(weights)
    return network.requires_grad_(False)


def path_scores(network, emissions):
    crf, tags = network.head.crf, network.blueprint.scheme.tags
    start, end, move = (
        each.numpy() for each in (crf.start_transitions, crf.end_transitions, crf.transitions)
    )
    emit = emissions.numpy()
    return {
        path: start[path[0]]
        + end[path[-1]]
        + emit[range(len(path)), path].sum()
        + sum(move[step] for step in pairwise(path))
        for path in product(range(len(tags)), repeat=len(emit))
        if all(may_follow(tags[before], tags[tag]) for before, tag in pairwise(path))
    }


@settings(max_examples=25)
@given(
    st.sampled_from(SCHEMES),
    st.lists(st.sampled_from(ORIGINS), min_size=1, max_size=3),
    st.integers(0, 99),
)
def test_decoding_finds_the_best_legal_path_and_its_marginals(scheme, origins, seed):
    network = random_network(scheme, seed)
    emissions = 3 * torch.randn(3, len(origins), len(scheme.tags))
    ballots = network.head.decode(emissions, [whole(("w",) * len(each), each) for each in origins])
    for at, (origin, ballot) in enumerate(zip(origins, ballots, strict=True)):
        scores = {
            path: score
            for path, score in path_scores(network, emissions[: len(origin), at]).items()
            if (origin[0] > 0 or may_follow("O", scheme.tags[path[0]]))
            and all(scheme.as_a[tag] != BARRED for tag in path)
            and all(tag == 0 for tag, word in zip(path, origin, strict=True) if word == NO_ORIGIN)
        }
        assert ballot.tags.tolist() == [scheme.as_a[tag] for tag in max(scores, key=scores.get)]
        expected = np.zeros_like(ballot.marginals)
        for path, score in scores.items():
            expected[range(len(path)), [scheme.as_a[tag] for tag in path]] += np.exp(score)
        np.testing.assert_allclose(ballot.marginals, expected / expected[0].sum(), atol=1e-4)


@settings(max_examples=25)
@given(
    st.sampled_from(SCHEMES),
    st.lists(
        st.tuples(
            st.sampled_from(["network", "a", "b"]),
            st.sampled_from([(0,), (1, 2, 0), (2, 1), (0, 1, 1)]),
        ),
        min_size=1,
        max_size=3,
    ),
    st.integers(0, 99),
)
def test_the_loss_sums_over_every_path_that_restores_to_the_gold_one(scheme, golds, seed):
    golds = [(side if scheme.as_b else "network", targets) for side, targets in golds]
    network = random_network(scheme, seed)
    emissions = torch.randn(max(len(gold[1]) for gold in golds), len(golds), len(scheme.tags))
    expected = 0
    for at, (side, targets) in enumerate(golds):
        meaning = {"a": scheme.as_a, "b": scheme.as_b}.get(side, range(len(scheme.tags)))
        scores = path_scores(network, emissions[: len(targets), at])
        read = [(tuple(meaning[tag] for tag in path), score) for path, score in scores.items()]
        expected += np.logaddexp.reduce([score for path, score in read if BARRED not in path])
        expected -= np.logaddexp.reduce([score for path, score in read if path == targets])
    examples = [Example(whole(("w",) * len(t), range(len(t))), t, side, 0) for side, t in golds]
    assert network.head.loss(emissions, examples).item() == pytest.approx(expected, abs=1e-3)
