"""Which spans to keep: those above a score, or above each label's score for a precision."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.tagging.manifest import CONFIDENCE, HeldOut, Manifest, Step
from tagloom.text.document import Guesses, Span


def step_for(held_out: HeldOut, precision: float) -> Step | None:
    """The lowest threshold that supports the precision."""
    return next((step for step in held_out.steps if step.bound >= precision), None)


@dataclass
class SpanFilter:
    least: float = 0.0
    by_label: Mapping[str, float] = field(default_factory=dict)
    left_out: int = 0

    @classmethod
    def of(cls, manifest: Manifest, score: float | None, precision: float | None) -> "SpanFilter":
        if score is not None and precision is not None:
            raise TagloomError(tr("Give --min-score or --min-precision, not both."))
        for flag, given in (("--min-score", score), ("--min-precision", precision)):
            if given is not None and not 0 <= given <= 1:
                raise TagloomError(
                    tr(
                        "{flag} is a share from 0 to 1, such as 0.9; not {given:g}.",
                        flag=flag,
                        given=given,
                    )
                )
        if precision is None:
            return cls(score or 0.0)
        if not manifest.held_out:
            raise TagloomError(
                tr(
                    "This model keeps no held-out counts, which --min-precision needs. Save it "
                    "again with `tagloom run` on this release, or use --min-score."
                )
            )
        steps = {label: step_for(each, precision) for label, each in manifest.held_out.items()}
        if not any(steps.values()):
            bounds = (step.bound for each in manifest.held_out.values() for step in each.steps)
            raise TagloomError(
                tr(
                    "The held-out text cannot support a precision of {precision:g} for any label. "
                    "The most that it supports is {most:g}. Ask for less, label more text, or use "
                    "--min-score.",
                    precision=precision,
                    most=max(bounds, default=0),
                )
            )
        return cls(math.inf, {label: step.score for label, step in steps.items() if step})

    def __call__(self, chunk: Sequence[Guesses]) -> Sequence[Guesses]:
        if not self.least and not self.by_label:
            return chunk
        return list(map(self._kept, chunk))

    def _kept(self, found: Guesses) -> Guesses:
        """A relation goes with either of its spans. --min-score applies to it too."""
        spans, least = list(filter(self._keeps, found.spans)), 0 if self.by_label else self.least
        ids = {span.id for span in spans}
        relations = found.relations and tuple(
            e for e in found.relations if {e.head, e.tail} <= ids and (e.score or 0.0) >= least
        )
        return Guesses(spans, relations)

    def _keeps(self, span: Span) -> bool:
        kept = (span.score or 0.0) >= self.by_label.get(span.label, self.least)
        self.left_out += not kept
        return kept


def recall_after(manifest: Manifest, keep: SpanFilter) -> dict[str, tuple[float, float]]:
    """The least and the most. They differ for a threshold between those whose counts are stored."""
    ranges = {}
    for label, held_out in manifest.held_out.items():
        least = keep.by_label.get(label, keep.least)
        above = [step.right for step in held_out.steps if step.score >= least]
        below = [step.right for step in held_out.steps if step.score <= least]
        most = 0 if least == math.inf else min(below, default=held_out.right)
        if held_out.gold:
            ranges[label] = max(above, default=0) / held_out.gold, most / held_out.gold
    return ranges


def cost_lines(manifest: Manifest, precision: float) -> Iterator[str]:
    """What each label pays in recall for the precision."""
    yield tr(
        "For a precision of {precision:g}, with {confidence:.0%} confidence on text like the "
        "held-out text:",
        precision=precision,
        confidence=CONFIDENCE,
    )
    for label, held_out in manifest.held_out.items():
        yield "  " + _cost_line(label, held_out, precision)


def _cost_line(label: str, held_out: HeldOut, precision: float) -> str:
    if (step := step_for(held_out, precision)) is None:
        return tr(
            "{label}: none is kept. The data supports at most {most:g} (labelled spans: {gold:,}).",
            label=label,
            most=max((each.bound for each in held_out.steps), default=0),
            gold=held_out.gold,
        )
    before, after = held_out.right / held_out.gold, step.right / held_out.gold
    if after < before:
        return tr(
            "{label}: scores from {score:g} are kept. Recall falls from {before:.0%} to "
            "{after:.0%}.",
            label=label,
            score=step.score,
            before=before,
            after=after,
        )
    return tr(
        "{label}: scores from {score:g} are kept. Recall stays at {after:.0%}.",
        label=label,
        score=step.score,
        after=after,
    )
