import pytest

from tagloom.project.choice import Option, chosen_and_faster

LOSSES_AND_SPEEDS = {"model": (0, 1), "medium": (0.02, 5), "fast": (0.05, 90), "crf": (0.2, 150)}


@pytest.mark.parametrize(
    ("hours", "expected"),
    [
        (0.9, ("model", "medium")),
        (3, ("medium", "fast")),
        (50, ("fast", None)),
        (900, ("crf", None)),
    ],
)
def test_the_most_accurate_model_that_takes_about_an_hour_is_chosen(hours, expected):
    options = [Option(n, loss, 3600 * hours / by) for n, (loss, by) in LOSSES_AND_SPEEDS.items()]
    chosen, faster = chosen_and_faster(options)
    assert (chosen.model, faster and faster.model) == expected
