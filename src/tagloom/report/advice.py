"""The report's first screen: how far to trust the figures, the weak label, and what to do next."""

from dataclasses import dataclass
from typing import Literal

from tagloom.evaluation.summary import Record
from tagloom.report.results import Results

LEAST_TESTED = 5  # spans, for a label to be called the weakest
STEADY, ROUGH = 0.06, 0.15  # the width of F's interval
LIKELY_WRONG = 0.5  # a finding's score
LEAST_WRONG, LEAST_WRONG_SHARE = 5, 0.02
WORTHWHILE_GAIN = 0.02


@dataclass(frozen=True)
class Advice:
    weakest: Record | None  # its row of scores
    trust: Literal["steady", "fair", "rough"]
    likely_wrong: int
    step: Literal["review", "label", "tag"]


def advise(results: Results) -> Advice:
    headline, (whole, *rows) = results.summary.headline("model"), results.chosen.test_rows
    too_few = results.chosen.too_few
    tested = [row for row in rows if row["gold"]]
    judged = [row for row in tested if row["gold"] >= LEAST_TESTED] or tested
    weakest = min(judged, key=lambda row: row["f1"]) if tested[1:] and not too_few else None
    width = headline["f1_high"] - headline["f1_low"]
    wrong = sum(finding.score >= LIKELY_WRONG for finding in results.findings)
    spans = results.corpora["a"]["spans"]["read"]
    gain = results.forecast.likely - results.forecast.now if results.forecast else 0.0
    step: Literal["review", "label", "tag"] = "tag"
    if wrong >= max(LEAST_WRONG, LEAST_WRONG_SHARE * spans):
        step = "review"
    elif gain >= WORTHWHILE_GAIN or width > ROUGH or too_few or not whole["gold"]:
        step = "label"
    return Advice(
        weakest, "steady" if width <= STEADY else "rough" if width > ROUGH else "fair", wrong, step
    )
