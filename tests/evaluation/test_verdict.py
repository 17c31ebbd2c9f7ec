from dataclasses import replace

import numpy as np
import pytest

from benchmarks.verdicts import Setting, false_rate, power, simulate, trial_verdicts
from tagloom.evaluation.bootstrap import after_choosing, f1_of, intervals, resampled_totals
from tagloom.evaluation.counts import SplitCounts
from tagloom.evaluation.verdict import judge


def system(*runs):
    """Each run is the number right, of 10 found and 10 wanted, in each document."""
    counts = np.array([[[[right, 10, 10]] for right in run] for run in runs], np.int32)
    return SplitCounts(tuple(str(n + 1) for n in range(len(runs))), "document", counts)


def verdict(base, candidate):
    return judge({0: (base, candidate)})[0]


LOW, HIGH = [7, 8, 6, 7] * 25, [8, 8, 8, 8] * 25


def test_a_clear_gain_helps_and_its_mirror_hurts():
    gain, loss = verdict(system(LOW), system(HIGH)), verdict(system(HIGH), system(LOW))
    assert (gain.verdict, loss.verdict) == ("helps", "hurts")
    assert gain.difference == pytest.approx(0.1)
    assert 0.08 < gain.low < 0.1 < gain.high < 0.12
    assert (loss.low, loss.high) == pytest.approx((-gain.high, -gain.low))
    assert not gain.seeds_covered
    assert "one run" in gain.advice


def test_identical_systems_and_tiny_tests_cannot_be_told_apart():
    assert verdict(system(LOW), system(LOW)).verdict == "cannot tell"
    tiny = verdict(system([1] * 5), system([9] * 5))
    assert tiny.verdict == "cannot tell"
    assert "too few" in tiny.advice


def test_a_gain_that_a_few_documents_carry_is_not_believed():
    # By chance, five documents all favour one side once in 16 times.
    assert verdict(system([2] * 100), system([10] * 5 + [2] * 95)).verdict == "cannot tell"
    assert verdict(system([2] * 100), system([10] * 8 + [2] * 92)).verdict == "helps"


def test_a_gain_within_the_spread_of_seeds_asks_for_more_seeds():
    assert verdict(system(LOW, LOW), system(HIGH, HIGH)).verdict == "helps"
    unsteady = verdict(system([6] * 100, HIGH), system([7] * 100, [9] * 100))
    assert unsteady.verdict == "cannot tell"
    assert unsteady.seeds_needed > 2
    assert "seeds" in unsteady.advice


def test_the_test_size_asked_for_settles_the_difference():
    base, candidate = [7, 8, 6, 7, 8] * 6, [9, 7, 7, 6, 8] * 6
    unsure = verdict(system(base), system(candidate))
    assert unsure.verdict == "cannot tell"
    times = round(unsure.units_needed / 30)
    assert verdict(system(base * times), system(candidate * times)).verdict == "helps"
    quarter = times // 4
    assert verdict(system(base * quarter), system(candidate * quarter)).verdict == "cannot tell"


def test_more_comparisons_widen_the_interval():
    pair = tuple(simulate(Setting(200), 0, np.random.default_rng(0)))
    alone, among = judge({0: pair})[0], judge(dict.fromkeys(range(5), pair))[0]
    assert among.low < alone.low < alone.high < among.high
    assert (alone.confidence, among.confidence) == (0.95, 0.99)


def test_equal_systems_seldom_get_a_verdict_and_a_large_gain_does():
    unsteady = Setting(30, seeds=2, seed_sd=0.02, comparisons=2)
    assert false_rate(trial_verdicts(unsteady, 0, 200)) <= 0.05
    assert power(trial_verdicts(Setting(200, seeds=3, seed_sd=0.003), 5, 20)) >= 0.9


def test_folds_cover_the_luck_of_training_as_seeds_do():
    unsteady = Setting(100, seed_sd=0.02, comparisons=2, folds=5)
    assert false_rate(trial_verdicts(unsteady, 0, 600)) <= 0.05
    assert power(trial_verdicts(Setting(200, seed_sd=0.003, folds=5), 5, 20)) >= 0.9


def test_a_gain_in_one_fold_alone_may_be_one_lucky_run():
    base, candidate = system([5] * 100), system([9] * 20 + [5] * 80)

    def in_folds(folds):
        return verdict(replace(base, folds=folds), replace(candidate, folds=folds))

    assert in_folds(np.arange(100) // 20).verdict == "cannot tell"
    everywhere = in_folds(np.arange(100) % 5)
    assert (everywhere.verdict, everywhere.seeds_covered) == ("helps", True)


def test_the_best_of_many_equal_systems_is_not_flattered():
    random, looks, corrected, held = np.random.default_rng(0), [], [], []
    for _ in range(40):
        systems = [system(random.binomial(10, 0.7, 40)).totals for _ in range(12)]
        expected, low, high = after_choosing(systems, [0] * 12, 200)
        looks.append(max(f1_of(each.sum(axis=1))[0] for each in systems))
        corrected.append(expected[2])
        held.append(low[2] < 0.7 < high[2])
    assert np.mean(looks) > 0.73
    assert np.mean(corrected) == pytest.approx(0.7, abs=0.008)
    assert np.mean(held) >= 0.95


def test_a_clear_winner_keeps_its_score():
    expected, low, high = after_choosing([system(LOW).totals, system(HIGH).totals], [0, 0])
    assert [expected[2], low[2], high[2]] == pytest.approx([0.8] * 3)


def test_resampling_has_the_variance_of_a_sum():
    values = np.arange(3000.0)
    sums = resampled_totals(np.stack([values, -values]))
    assert sums[:, 0].std() == pytest.approx(values.std() * np.sqrt(3000), rel=0.05)
    assert np.array_equal(sums[:, 0], -sums[:, 1])


def test_three_right_of_three_is_not_certainty():
    low, high = intervals(np.ones((1, 3, 3)))
    assert low[:2] == pytest.approx([0.4385] * 2, abs=1e-3)
    assert high == pytest.approx([1, 1, 1])
