import numpy as np
import pytest

from benchmarks.verdicts import Setting, rate, simulate
from tagloom.evaluation.bootstrap import intervals, resampled_totals
from tagloom.evaluation.summary import summarise, summary_lines
from tagloom.evaluation.system import SplitCounts, SystemScores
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
    assert rate(Setting(30, seeds=2, seed_sd=0.02, comparisons=2), 0, 200) <= 0.05
    assert rate(Setting(200, seeds=3, seed_sd=0.003), 5, 20) >= 0.9


def test_resampling_has_the_variance_of_a_sum():
    values = np.arange(3000.0)
    sums = resampled_totals(np.stack([values, -values]))
    assert sums[:, 0].std() == pytest.approx(values.std() * np.sqrt(3000), rel=0.05)
    assert np.array_equal(sums[:, 0], -sums[:, 1])


def test_three_right_of_three_is_not_certainty():
    low, high = intervals(np.ones((1, 3, 3)))
    assert low[:2] == pytest.approx([0.4385] * 2, abs=1e-3)
    assert high == pytest.approx([1, 1, 1])


def scores(dev, test, **more):
    return SystemScores("exact", ("X",), {"dev": dev, "test": test, **more})


def test_the_summary_chooses_on_dev_and_judges_on_test_and_folds():
    variants = {
        "baseline": scores(system(LOW, HIGH), system(LOW, LOW), train=system(HIGH, HIGH)),
        "cycle": scores(system(LOW, LOW), system(HIGH, HIGH), train=system(LOW, LOW)),
    }
    org, trans = (scores(system(each), system(each)) for each in (LOW, HIGH))
    summary = summarise(variants, org, {"a": {}}, {"a": {"org": org, "trans": trans}})
    baseline, cycle = summary["variants"].values()
    assert (summary["best"], baseline["best_run"]) == ("baseline", "2")
    assert (baseline["f1"], baseline["dev_f1"], baseline["cv_f1"]) == (0.7, 0.75, 0.8)
    dev_rows = [row for row in baseline["scores"] if row["split"] == "dev"]
    assert [(row["label"], row["recall_sd"]) for row in dev_rows] == [(None, 0.0707), ("X", 0.0707)]
    assert (cycle["verdict"], cycle["cv_verdict"]) == ("helps", "hurts")
    assert "verdict" not in baseline
    assert summary["sharing"]["verdict"] == {"a": {"trans": "helps"}}
    assert "cycle against baseline on test, helps: +10.00" in "\n".join(summary_lines(summary))


def test_without_variants_the_crf_is_best():
    summary = summarise({}, scores(system(LOW), system(HIGH)))
    assert (summary["best"], summary["crf"]["f1"], summary["crf"]["f1_sd"]) == ("crf", 0.8, None)
