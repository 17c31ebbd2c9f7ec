"""Everything that the report shows, gathered from a finished run."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tagloom.core.messages import Message
from tagloom.evaluation.curve.forecast import Curve
from tagloom.evaluation.methods import tried
from tagloom.evaluation.review.findings import Finding
from tagloom.evaluation.summary import Record, Result, Summary
from tagloom.evaluation.verdict import Verdict
from tagloom.models.systems import System
from tagloom.project.advice import Advice, advise
from tagloom.project.commands import Commands
from tagloom.project.history.differences import Differences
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
    findings: list[Finding]  # those that `tagloom review export` can hand out
    commands: Commands
    steps: Sequence[Record]  # how each was made
    speeds: Mapping[str, float]  # words a second, by model folder
    name: str = ""  # the project's
    curve: Curve | None = None
    change: Change | None = None
    differences: Differences | None = None  # since the run that `change` compares with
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
    def advice(self) -> Advice:
        points = self.curve.points if self.curve else ()
        return advise(self.summary, points, self.corpora["a"]["labels"], self.findings)

    @property
    def systems(self) -> list[Result]:
        """Less the students, which are shown among the faster models."""
        return [each for each in self.summary.listed() if each.system.role != "student"]

    @property
    def comparisons(self) -> list[Comparison]:
        return [
            Comparison(result.system, self.summary.against(result), split, verdict)
            for result in self.summary.results.values()
            if result.system.role != "student"
            for split, verdict in result.verdicts.items()
        ]

    @property
    def lead_over_crf(self) -> float | None:
        """Of the saved system, where that is no CRF."""
        crf = next((each for each in self.systems if each.system.title == "crf"), None)
        if crf is None or self.chosen.system.kind == "crf":
            return None
        return float(self.chosen.test["f1"] - crf.test["f1"])

    def tried_with(self, verdict: str) -> list[Result]:
        return [e for e in tried(self.summary) if e.verdicts[e.tested_name].verdict == verdict]

    @property
    def seconds(self) -> dict[str, dict[str, float]]:
        """By stage, then by variant."""
        seconds: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for step in self.steps:
            seconds[step["stage"]][step["arguments"].get("variant", "")] += step["seconds"]
        return seconds
