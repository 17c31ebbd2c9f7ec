import random
from math import comb

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tagloom.answers.query.answer import Answer
from tagloom.answers.query.question import Filters, Question
from tagloom.answers.query.significance import FALSE_SHARE, chance_of, discoveries
from tests.answers.records import archive_of, plant_records, record


@given(st.integers(1, 60), st.integers(1, 60), st.integers(1, 60), st.integers(60, 400))
def test_a_small_chance_is_never_below_that_of_fishers_test(inside, size, whole, records):
    inside = min(inside, size, whole)
    ways = sum(comb(whole, n) * comb(records - whole, size - n) for n in range(inside, size + 1))
    own = chance_of(*(np.array([float(each)]) for each in (inside, size, whole)), records)[0]
    assert own > FALSE_SHARE or own >= ways / comb(records, size) * (1 - 1e-9)


@given(st.lists(st.tuples(st.floats(1e-9, 0.05), st.floats(0.01, 1)), max_size=8))
def test_discoveries_are_the_largest_set_that_passes(tests):
    chances, weights = np.array(tests).reshape(-1, 2).T
    weighted = chances / weights
    count = max(n for n in range(len(tests) + 1) if sum(weighted <= n * FALSE_SHARE) >= n)
    assert list(discoveries(chances, weights)) == list(weighted <= count * FALSE_SHARE)


def having(phrase, by_value):
    """`by_value` gives each value its records with the phrase, and all its records."""
    return [
        record(f"{word} {phrase} {value} {number}", {"site": value, "year": value}, Part=word)
        for value, (count, size) in by_value.items()
        for number in range(size)
        for word in [phrase if number < count else "fan"]
    ]


def findings(records, column, **asked):
    with archive_of(records) as archive:
        found = Answer(archive, Question(by=(column,), **asked)).findings
        return [each for own in found.values() for each in own if each.phrase.name != "fan"]


def test_columns_that_mean_nothing_seldom_give_a_finding():
    chance = random.Random(0)
    records = [
        record(
            f"p{part} {n}",
            {f"c{c}": chance.randrange(2019, 2025) for c in range(20)},
            Part=f"p{part}",
        )
        for n in range(2_000)
        for part in [int(chance.paretovariate(0.5))]
    ]
    with archive_of(records) as archive:
        questions = (Question(by=(f"c{c}", f"c{c}:year")) for c in range(20))
        assert sum(any(Answer(archive, each).findings.values()) for each in questions) <= 2


def test_a_large_excess_outranks_a_few_records_with_a_higher_ratio():
    large = having("seal", {"A": (90, 500), "B": (20, 500)})
    small = having("hinge", {"C": (7, 10)})
    found = [(f.phrase.name, f.here.name) for f in findings([*large, *small], "site")]
    assert found == [("seal", "A"), ("hinge", "C")]


def test_a_rise_has_its_periods_and_size_though_the_archive_shrinks():
    years = {2019: (10, 1000), 2020: (10, 1000), 2021: (10, 1000), 2022: (20, 500), 2023: (20, 500)}
    (found,) = findings(having("seal", years), "year")
    assert (found.direction, found.here.name, found.here.last) == ("rising", "2022", "2023")
    assert (found.here.share, found.rest.share) == (0.04, 0.01)


def test_a_spike_that_has_passed_is_not_rising():
    years = {2019: (0, 400), 2020: (0, 400), 2021: (60, 400), 2022: (0, 400), 2023: (0, 400)}
    assert [each.direction for each in findings(having("seal", years), "year")] == ["falling"]


def test_blanks_are_on_neither_side():
    assert not findings(having("seal", {"": (90, 100), "A": (9, 100), "B": (9, 100)}), "site")


def test_filtered_records_are_compared_with_the_rest_but_not_for_what_was_asked():
    found = findings(plant_records(), "cost", filters=Filters(words=("belt",)))
    assert [(each.phrase.name, each.column) for each in found] == [("slipping", None)]


def test_a_rise_that_has_stopped_is_not_rising():
    years = dict.fromkeys(range(2012, 2021), (0, 600)) | {2021: (20, 600), 2022: (12, 600)}
    assert "rising" in [each.direction for each in findings(having("seal", years), "year")]
    stopped = findings(having("seal", years | {2023: (0, 600)}), "year")
    assert "rising" not in [each.direction for each in stopped]
