"""A verdict and its advice in words."""

from tagloom.core.messages import Wording

_SETTLE = "To settle a difference of {points:.2f} points would take "
_UNITS = {
    "document": "about {units:,} test documents ({times:,.1f} times as many)",
    "block": "about {units:,} test blocks of sentences ({times:,.1f} times as many)",
}
_SEEDS = {"seeds": "about {seeds} seeds", "many_seeds": "over {seeds:,} seeds"}

VERDICTS = Wording({each: each for each in ("helps", "hurts", "cannot tell")})

WORDS = Wording(
    {f"needs_{code}": f"{_SETTLE}{text}." for code, text in (_UNITS | _SEEDS).items()}
    | {
        f"needs_{unit}_{seed}": f"{_SETTLE}{units} and {seeds}."
        for unit, units in _UNITS.items()
        for seed, seeds in _SEEDS.items()
    },
    too_few_document="The test documents are too few to judge. Label {units} or more.",
    too_few_block="The test blocks are too few to judge. Label {units} or more.",
    one_run="With one run of each, this does not cover the luck of training.",
)
