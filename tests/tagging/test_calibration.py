import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagloom.tagging.calibration import calibration_error, fit_calibration

GRID = np.linspace(0, 1, 201).tolist()
outcomes = st.lists(st.tuples(st.floats(0, 1), st.booleans()), max_size=30)


def overconfident(seed, size):
    random = np.random.default_rng(seed)
    log_odds = random.normal(0.5, 1.5, size)
    right = random.random(size) < 1 / (1 + np.exp(-log_odds))
    return np.round(1 / (1 + np.exp(-(2 * log_odds + 1))), 4).tolist(), right.tolist()


def test_overconfident_scores_are_corrected_on_new_spans():
    curve = fit_calibration(*overconfident(1, 3000))
    scores, right = overconfident(2, 3000)
    assert calibration_error(scores, right) > 0.1
    assert calibration_error([curve(score) for score in scores], right) < 0.03


@settings(max_examples=25)
@given(outcomes)
def test_the_curve_rises_between_0_and_1_on_any_dev_set(pairs):
    curve = fit_calibration([score for score, _ in pairs], [right for _, right in pairs])
    values = [0, *map(curve, GRID), 1]
    assert values == sorted(values)


def test_a_few_spans_of_one_class_give_no_certainty():
    assert 0.5 < fit_calibration([0.99, 1.0], [True, True])(1.0) < 0.95
    assert 0.05 < fit_calibration([0.99, 1.0], [False, False])(1.0) < 0.5


def test_without_dev_spans_scores_stay_raw():
    assert fit_calibration([], [])(0.37) == 0.37
    assert calibration_error([], []) is None


@given(outcomes.filter(bool))
def test_the_error_equals_its_definition(pairs):
    expected = 0
    for number in range(10):
        held = [pair for pair in pairs if min(int(pair[0] * 10), 9) == number]
        if held:
            confidence, accuracy = np.mean(held, axis=0)
            expected += len(held) / len(pairs) * abs(confidence - accuracy)
    assert calibration_error(*zip(*pairs, strict=True)) == pytest.approx(expected, abs=1e-4)
