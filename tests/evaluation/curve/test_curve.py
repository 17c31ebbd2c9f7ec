from dataclasses import replace

import pytest

from tagloom.evaluation.curve.fits import better_curve, measure_curve
from tagloom.evaluation.curve.forecast import Point, forecast, lacking_labels
from tagloom.text.origin import ORIGIN, PICKED
from tagloom.text.words import word_spans_of
from tests.tiny import reports


def test_no_fit_sees_a_document_that_it_is_scored_on_and_picked_ones_only_train():
    train = [
        replace(d, meta={ORIGIN: PICKED}) if n >= 30 else d for n, d in enumerate(reports(48, 1))
    ]
    gold, seen = word_spans_of(train), []

    def learn(trials):
        seen.extend(trials)
        return ([gold[at] for at in tested] for _, tested in trials)

    points = measure_curve(train, learn)
    assert [each.f1 for each in points] == [1.0] * 4
    assert points[0].words < points[1].words < points[2].words < points[3].words
    assert all(set(learned // 3).isdisjoint(tested // 3) for learned, tested in seen)
    assert {at for _, tested in seen for at in tested} == set(range(90))
    assert set(range(90, 144)) < set(seen[-1][0])


def test_the_crf_stands_in_for_a_linear_tagger_that_finds_nothing():
    train = reports(30, 1)
    gold = word_spans_of(train)

    def finding(spans_at):
        return lambda trials: ([spans_at(at) for at in tested] for _, tested in trials)

    assert better_curve(train, finding(lambda _: ()))[-1].f1 > 0.5
    assert [each.f1 for each in better_curve(train, finding(gold.__getitem__))] == [1.0] * 4


def test_a_steeper_curve_forecasts_more_and_a_flat_one_nothing():
    def after(power):
        return forecast([Point(words=n, f1=1 - 0.9 * n**-power) for n in (1, 2, 4, 8)], 0.7)

    assert after(0).likely == pytest.approx(0.7)
    assert 0.7 < after(0.1).likely < after(0.3).likely < 1 - 0.3 * 2**-0.4
    assert after(0.3).low < after(0.3).likely < after(0.3).high
    assert forecast([], 0.7) is None


def test_a_label_lacks_examples_if_it_is_rare_and_weak():
    scores = {None: 0.8, "rare": 0.5, "easy": 0.95, "common": 0.4}
    counts = {"rare": 30, "easy": 5, "common": 900, "untested": 2}
    rows = [{"label": label, "f1": f1} for label, f1 in scores.items()]
    found = lacking_labels(rows, {label: {"train": n} for label, n in counts.items()})
    assert list(found.items()) == [("untested", 2), ("rare", 30)]
