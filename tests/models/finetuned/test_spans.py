"""The heads and the decoding, against a plain loop over every candidate."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tagloom.core.batching import runs_of
from tagloom.models.finetuned.decode import chosen_spans, prediction_of
from tagloom.models.finetuned.heads import Heads, Wanted
from tagloom.text.document import Span

LABELS = ["Part", "Trouble"]
LENGTHS = st.lists(st.integers(1, 6), min_size=1, max_size=3)


def heads_and_words(lengths):
    torch.manual_seed(sum(lengths))
    heads = Heads(5, LABELS, widest=4).eval()
    torch.nn.init.normal_(heads.widths)
    return heads, torch.randn(sum(lengths), 5)


@given(LENGTHS)
def test_a_candidate_is_scored_from_its_own_words_alone(lengths):
    heads, words = heads_and_words(lengths)
    table, ends = heads.log_odds(words, lengths), np.repeat(np.cumsum(lengths), lengths)
    first, last, inner = heads.roles(words).chunk(3, dim=1)
    for at, width in np.ndindex(table.shape[:2]):
        if at + width >= ends[at]:
            assert table[at, width].isneginf().all()
            continue
        whole = first[at] + last[at + width] + inner[at : at + width + 1].mean(0)
        expected = heads.spans(torch.nn.functional.gelu(whole + heads.widths[width]))
        assert torch.allclose(table[at, width], expected, atol=1e-5)


@pytest.mark.parametrize("unchecked", [frozenset(), frozenset({"Trouble"})])
def test_the_loss_is_minus_the_log_chance_of_what_the_person_said(unchecked):
    heads, words = heads_and_words([2, 3])
    part = [Span(1, 3, "Part")]
    wanted = [Wanted(2, [], [], frozenset()), Wanted(3, part, part, unchecked)]
    chances, tags = heads.log_odds(words, [2, 3]).sigmoid(), heads.tags(words).softmax(1)
    said = [tags[0, 0], tags[1, 0], tags[2, [0, 3, 4] if unchecked else [0]].sum()]
    said += [tags[3, 1], tags[4, 2]]
    for place in np.ndindex(chances.shape):
        if not (place[0] >= 2 and LABELS[place[2]] in unchecked):
            said.append(chances[place] if place == (3, 1, 0) else 1 - chances[place])
    assert torch.allclose(heads.loss(words, wanted)[0], -torch.stack(said).log().sum(), atol=1e-4)


def table_of(length, *spans):
    table = np.zeros((length, length, len(LABELS)), np.float32)
    for start, end, label, chance in spans:
        table[start, end - start - 1, LABELS.index(label)] = chance
    return table


def test_spans_nest_only_as_training_had_them_and_never_cross():
    inner, outer = (0, 1, "Part", 0.97), (0, 2, "Trouble", 0.95)
    table = table_of(4, inner, outer, (1, 3, "Part", 0.93), (3, 4, "Part", 0.4))
    assert chosen_spans(table, LABELS, [("Trouble", "Part")]) == [Span(*inner), Span(*outer)]
    for nestings in ([], [("Part", "Trouble")]):
        assert chosen_spans(table, LABELS, nestings) == [Span(*inner), Span(1, 3, "Part")]


@given(st.integers(1, 6), st.integers(0, 1000))
def test_a_words_marginals_add_up_the_candidates_that_hold_it(length, seed):
    chance, expected = np.random.default_rng(seed), np.zeros((length, 5))
    ranges = [(a, b) for a in range(length) for b in range(a + 1, length + 1)]
    spans = [(*each, label, chance.random() / 30) for each in ranges for label in LABELS]
    for start, end, label, score in spans:
        expected[start, 1 + 2 * LABELS.index(label)] += score
        expected[start + 1 : end, 2 + 2 * LABELS.index(label)] += score
    expected[:, 0] = 1 - expected.sum(axis=1)
    found = prediction_of(table_of(length, *spans), LABELS, [])
    assert found.marginals == pytest.approx(expected, abs=1e-5)


@given(st.lists(st.integers(1, 9), max_size=12), st.integers(0, 20))
def test_runs_hold_every_sentence_once_and_are_as_long_as_fit(lengths, room):
    runs = list(runs_of(lengths, lambda: room))
    assert [at for run in runs for at in run] == list(range(len(lengths)))
    for run in runs:
        assert len(run) == 1 or sum(lengths[run.start : run.stop]) <= room
        assert run.stop == len(lengths) or sum(lengths[run.start : run.stop + 1]) > room
