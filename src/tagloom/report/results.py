"""Everything that the report shows, gathered from a finished run."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tagloom.core.messages import Message
from tagloom.evaluation.curve.forecast import Curve, Forecast, forecast, lacking_labels
from tagloom.evaluation.review.findings import Finding
from tagloom.evaluation.summary import Record, Result, Summary
from tagloom.evaluation.verdict import Verdict
from tagloom.models.systems import System
from tagloom.project.history.runs import Change
from tagloom.report.mistakes import Outcome
from tagloom.tagging.manifest import HeldOut


@dataclass(frozen=True)
class Comparison:
    system: System
    against: System
    split: str
    verdict: Verdict


@dataclass(frozen=True)
class Results:
    summary: Summary
    outcomes: list[Outcome]  # of out/model, on the held-out text
    corpora: Record  # reports/corpus/summary.json
    sharing_off: Message | None
    joint_labels: list[Record]
    findings: list[Finding]
    steps: Sequence[Record]  # how each was made
    speeds: Mapping[str, float]  # words a second, by model folder
    name: str = ""  # the project's
    curve: Curve | None = None
    change: Change | None = None
    held_out: Mapping[str, HeldOut] = field(default_factory=dict)  # of out/model, by label
    details: Record = field(default_factory=dict)  # its scores, by kind of detail
    files: tuple[str, str] = ("", "")  # each corpus's
    threshold: float = 0.0  # of agreement, for a joint label

    @property
    def chosen(self) -> Result:
        return self.summary.saved_as("model")[0]

    @property
    def saved(self) -> dict[str, Result]:
        """Each different model by its folder, the chosen one first."""
        folders = {choice.system: name for name, choice in reversed(self.summary.models.items())}
        names = (name for name in self.summary.models if name in folders.values())
        return {name: self.summary.saved_as(name)[0] for name in names}

    @property
    def forecast(self) -> Forecast | None:
        if self.chosen.too_few:
            return None
        return forecast(
            self.curve.points if self.curve else (), self.summary.headline("model")["f1"]
        )

    @property
    def lacking(self) -> dict[str, int]:
        return lacking_labels(self.chosen.test_rows, self.corpora["a"]["labels"])

    @property
    def comparisons(self) -> list[Comparison]:
        return [
            Comparison(result.system, self.summary.against(result), split, verdict)
            for result in self.summary.results.values()
            for split, verdict in result.verdicts.items()
        ]

    @property
    def seconds(self) -> dict[str, dict[str, float]]:
        """By stage, then by variant."""
        seconds: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for step in self.steps:
            seconds[step["stage"]][step["arguments"].get("variant", "")] += step["seconds"]
        return seconds
