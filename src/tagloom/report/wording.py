"""A verdict's advice for the report, no more precise than the estimate behind it."""

from tagloom.core.messages import Message, Wording
from tagloom.evaluation.verdict import Verdict
from tagloom.evaluation.wording import WORDS

MOST_SEEDS_STATED = 20

_SETTLE = "To settle a difference of {points:.1f} points would take "
_UNITS = {
    "document": "about {units:,} test documents",
    "block": "about {units:,} test blocks of sentences",
}
_SEEDS = {"seeds": "about {seeds} seeds", "many_seeds": "far more seeds"}

ROUGHLY = Wording(
    {f"needs_{code}": f"{_SETTLE}{text}." for code, text in (_UNITS | _SEEDS).items()}
    | {
        f"needs_{unit}_{seed}": f"{_SETTLE}{units} and {seeds}."
        for unit, units in _UNITS.items()
        for seed, seeds in _SEEDS.items()
    }
)


def rough_advice(verdict: Verdict) -> str:
    def worded(message: Message) -> str:
        if message.code not in ROUGHLY:
            return WORDS(message)
        code = message.code.replace("many_", "")
        if (verdict.seeds_needed or 0) > MOST_SEEDS_STATED:
            code = code.replace("seeds", "many_seeds")
        return ROUGHLY(Message(code, message.values))

    return " ".join(map(worded, verdict.advice_codes))
