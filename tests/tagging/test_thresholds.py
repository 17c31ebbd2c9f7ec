from bisect import bisect_right
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagloom import TagloomError
from tagloom.core.files import read_json, write_json
from tagloom.tagging.calibration import precision_steps
from tagloom.tagging.thresholds import step_for

TEXT = "The feed pump tripped.\nThe fan is new.\nA valve leaked near the tank.\nThe valve\n"


def chance_of_so_many(hits, count, precision):
    return sum(
        comb(count, n) * precision**n * (1 - precision) ** (count - n)
        for n in range(hits, count + 1)
    )


@given(
    st.lists(st.tuples(st.sampled_from([0.2, 0.5, 0.6, 0.9, 1.0]), st.booleans()), max_size=60),
    st.sampled_from([0.15, 0.3, 0.55, 0.8]),
)
def test_the_threshold_is_the_lowest_to_pass_a_strict_test_or_else_the_surest(spans, precision):
    def luck(threshold, precision):
        kept = [right for score, right in spans if score >= threshold]
        return chance_of_so_many(sum(kept), len(kept), precision)

    def bound(threshold):
        return bisect_right(range(10**6), 0.1, key=lambda n: luck(threshold, n / 10**6))

    scores = sorted({score for score, _ in spans})
    passing = [score for score in scores if luck(score, precision) <= 0.005]
    if any(luck(score, precision) <= 0.1 for score in scores):
        passing.append(max(scores, key=bound))
    expected = min(passing, default=None)
    held_out = precision_steps([s for s, _ in spans], [right for _, right in spans], 70)
    step = step_for(held_out, precision)
    assert (step and step.score) == expected
    if step:
        assert step.right == sum(right for score, right in spans if score >= expected)


@pytest.mark.parametrize("count", [100, 1000])
def test_a_promise_of_calibrated_scores_seldom_fails(count):
    """Scores are uniform above 0.5, so the true precision above t is (1 + t) / 2."""
    random, kept, broken = np.random.default_rng(0), 0, 0
    for _ in range(200):
        scores = random.uniform(0.5, 1, count).round(2)
        right = random.random(count) < scores
        if step := step_for(precision_steps(scores.tolist(), right.tolist(), count), 0.85):
            kept += 1
            broken += (1 + step.score) / 2 < 0.85
    assert kept > 100
    assert broken <= 0.05 * kept


def spans_in(records):
    return [(each["id"], *span.values()) for each in records for span in each["spans"]]


def test_min_score_keeps_the_spans_from_that_score_and_counts_the_rest(records, tag):
    every = spans_in(records(stdin=TEXT))
    middle = sorted({span[-1] for span in every})[1]
    expected = [span for span in every if span[-1] >= middle]
    found = records("--min-score", middle, stdin=TEXT)
    assert (len(found), spans_in(found)) == (4, expected)
    said = tag("--min-score", middle, stdin=TEXT).stderr
    assert f"Spans left out for their scores: {len(every) - len(expected)}." in said


@pytest.fixture
def counted(model_copy):
    """60 of 60 support 0.96, and 3 of 3 only 0.46."""
    held_out = {
        "Trouble": precision_steps([0.02] * 60 + [0.01] * 20, [True] * 60 + [False, True] * 10, 80),
        "Part": precision_steps([0.01] * 3, [True] * 3, 4),
    }
    manifest = read_json(model_copy / "model.json")
    manifest["held_out"] = {label: each.model_dump() for label, each in held_out.items()}
    write_json(model_copy / "model.json", manifest)
    return model_copy


def test_min_precision_says_what_each_label_pays(records, tag, counted):
    every = spans_in(records(stdin=TEXT))
    assert {span[3] for span in every} == {"Part", "Trouble"}
    found = spans_in(records("--min-precision", 0.95, stdin=TEXT, model=counted))
    assert found == [span for span in every if span[3] == "Trouble"]
    said = tag("--min-precision", 0.95, stdin=TEXT, model=counted).stderr
    assert "Trouble: scores from 0.02 are kept. Recall falls from 88% to 75%." in said
    assert "Part: none is kept. The data supports at most 0.46 (labelled spans: 4)." in said
    assert spans_in(records("--min-precision", 0.4, stdin=TEXT, model=counted)) == every


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--min-precision", 0.99], "The most that it supports is 0.96"),
        (["--min-precision", 95], "from 0 to 1, such as 0.9; not 95"),
        (["--min-score", "nan"], "from 0 to 1"),
        (["--min-score", 0.5, "--min-precision", 0.5], "not both"),
    ],
)
def test_what_cannot_be_promised_is_refused_before_any_output(
    tag, counted, tmp_path, options, message
):
    with pytest.raises(TagloomError, match=message):
        tag(*options, "-o", "tagged.jsonl", stdin=TEXT, model=counted)
    assert not list(tmp_path.glob("tagged*"))


def test_a_model_of_an_earlier_release_is_told_what_it_lacks(tag):
    with pytest.raises(TagloomError, match=r"no held-out counts.*--min-score"):
        tag("--min-precision", 0.9, stdin=TEXT)
