"""How far to trust the saved model, and what to do next. A run and its report both go by this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tagloom.evaluation.curve.forecast import Forecast, Point, forecast, lacking_labels
from tagloom.evaluation.review.findings import Finding
from tagloom.evaluation.summary import Record, Summary

LEAST_USABLE_F = 0.5  # below this, a model is wrong more often than right
LEAST_TESTED = 5  # spans, for a label to be called the weakest
STEADY, ROUGH = 0.08, 0.2  # the width of the wider range, of precision's and recall's
LIKELY_WRONG = 0.5  # a finding's score
LEAST_WRONG, LEAST_WRONG_SHARE = 5, 0.02
NOTICEABLE = 0.02  # of F

Grade = Literal["unscored", "weak", "usable"]
NextStep = Literal["review", "label", "rethink", "tag"]


@dataclass(frozen=True)
class Advice:
    grade: Grade
    trust: Literal["steady", "fair", "rough"]
    weakest: Record | None  # that label's row of scores
    forecast: Forecast | None
    lacking: dict[str, int]  # labels with few examples
    doubted: Sequence[Finding]
    spans: int  # in the whole corpus

    @property
    def doubted_documents(self) -> int:
        return len({(each.file, each.document) for each in self.doubted})

    @property
    def more_labels_help(self) -> bool:
        if self.forecast:
            return self.forecast.likely - self.forecast.now >= NOTICEABLE
        return self.grade == "unscored" or bool(self.lacking)

    @property
    def step(self) -> NextStep:
        # While the scores are rough, it is not known whether the model is fit to judge labels.
        has_many_doubts = len(self.doubted) >= max(LEAST_WRONG, LEAST_WRONG_SHARE * self.spans)
        if has_many_doubts and self.trust != "rough":
            return "review"
        if self.more_labels_help:
            return "label"
        if self.grade == "weak":
            return "rethink"
        return "label" if self.trust == "rough" else "tag"


def advise(
    summary: Summary,
    curve: Sequence[Point],
    label_counts: Mapping[str, Mapping[str, int]],
    findings: Sequence[Finding] = (),
) -> Advice:
    """`label_counts` has each label's spans by split."""
    chosen, scores = summary.saved_as("model")[0], summary.headline("model")
    grade: Grade = "weak" if scores["f1"] < LEAST_USABLE_F else "usable"
    if chosen.too_few or not chosen.test["gold"]:
        grade = "unscored"
    width = max(scores[f"{each}_high"] - scores[f"{each}_low"] for each in ("precision", "recall"))
    tested = [row for row in chosen.test_rows[1:] if row["gold"]]
    judged = [row for row in tested if row["gold"] >= LEAST_TESTED] or tested
    ranked = sorted(judged, key=lambda row: row["f1"])
    has_weakest = grade != "unscored" and ranked[-1]["f1"] - ranked[0]["f1"] >= NOTICEABLE
    lacking = lacking_labels(chosen.test_rows, label_counts)
    # A model that has had too few examples to start learning has a flat curve, which says nothing.
    has_a_curve = grade == "usable" or (grade == "weak" and not lacking)
    return Advice(
        grade,
        trust="steady" if width <= STEADY else "rough" if width > ROUGH else "fair",
        weakest=ranked[0] if has_weakest else None,
        forecast=forecast(curve, scores["f1"]) if has_a_curve else None,
        lacking=lacking,
        # Where a weak model and a label disagree, the label is nearly always the right one.
        doubted=[e for e in findings if e.score >= LIKELY_WRONG] if grade == "usable" else [],
        spans=sum(sum(each.values()) for each in label_counts.values()),
    )
