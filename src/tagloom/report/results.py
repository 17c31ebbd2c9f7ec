"""Everything that the report shows, gathered from a finished run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from tagloom.corpus.store import load_documents
from tagloom.evaluation.summary import CRF, ORG, system_record
from tagloom.evaluation.system import SystemScores
from tagloom.files import read_json
from tagloom.report.mistakes import Outcome, find_outcomes
from tagloom.report.systems import (
    CONDITIONS,
    CRF_TITLE,
    Record,
    System,
    describe_variant,
    variant_name,
)
from tagloom.review.findings import Finding, load_findings

_BY_VARIANT = ("augment", "extract", "train", "predict", "vote", "cross_validate", "evaluate")


@dataclass(frozen=True)
class Comparison:
    name: str
    description: str
    verdict: Record  # as the summary holds it


@dataclass(frozen=True)
class Results:
    match: str
    systems: list[System]
    chosen: System  # out/model
    crf: System  # out/model-crf
    saved_f1: float | None  # of the one run that was saved
    comparisons: list[Comparison]
    outcomes: list[Outcome]  # of the saved run, on dev
    corpora: Record  # reports/corpus/summary.json
    sharing_off: str | None  # the reason
    joint_labels: list[Record]
    findings: list[Finding]
    seconds: Mapping[str, Mapping[str, float]]  # by stage, then by its variant or other argument
    speeds: Mapping[str, float]  # words a second, by model folder


def _variant(out: Path, name: str, record: Record, seeds: list[int]) -> System:
    settings = out / "settings/variants" / name
    views, encoder, vote = (read_json(settings / f"{n}.json") for n in ("views", "encoder", "vote"))
    curves = {str(s): read_json(out / "trained" / name / str(s) / "curve.json") for s in seeds}
    return System(variant_name(name, views), describe_variant(views, encoder, vote), record, curves)


def _shared_crf(out: Path, condition: str) -> System:
    scores = SystemScores.load(out / "sharing/evaluate/scores/a" / f"{condition}.json")
    return System(f"{CRF} + {condition}", CONDITIONS[condition], system_record(scores))


def _comparisons(variants: Mapping[str, System], sharing: Record) -> Iterator[Comparison]:
    for system in variants.values():
        for verdict in system.record["verdicts"]:
            against = variants[verdict["against"]].name
            yield Comparison(system.name, system.description, verdict | {"against": against})
    for verdict in sharing.get("verdicts", ()):
        name = verdict["condition"]
        yield Comparison(f"{CRF} + {name}", CONDITIONS[name], verdict | {"against": CRF})


def _seconds(folder: Path, plan: Record, sharing: bool) -> dict[str, dict[str, float]]:
    """The time of each stage's latest run. Variants and seeds that were dropped are left out."""
    owners = {name: name for name in (*plan["run"], CRF)}
    runs = {f"{name}-{seed}": name for name in plan["run"] for seed in plan["seeds"]}
    seconds: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for timing in map(read_json, sorted(folder.glob("*.json"))):
        stage, _, argument = timing["stage"].partition("-")
        owner = (runs if stage == "train" else owners).get(argument) if stage in _BY_VARIANT else ""
        if owner is not None and stage != "report" and (sharing or not stage.startswith("share_")):
            seconds[stage][owner] += timing["seconds"]
    return seconds


def load_results(root: Path, timings: Path, speeds: Mapping[str, float]) -> Results:
    out, reports = root / "out", root / "reports"
    summary, plan = read_json(reports / "summary.json"), read_json(out / "settings/plan.json")
    sharing = summary["sharing"] or {}
    variants = {
        name: _variant(out, name, record, plan["seeds"])
        for name, record in summary["variants"].items()
    }
    own = sharing.get("a") or {}
    crfs = {ORG: System(CRF, CRF_TITLE, summary[CRF])}
    crfs |= {name: _shared_crf(out, name) for name in CONDITIONS if name in own and name != ORG}
    condition, best = own.get("best", ORG), summary["best"]
    chosen = variants.get(best, crfs[condition])
    predictions = out / "predictions" / best / chosen.record["best_run"]
    if best == CRF and condition != ORG:
        predictions = out / "sharing/train/a" / condition
    dev = [load_documents(folder / "dev.jsonl") for folder in (out / "corpus/a", predictions)]
    runs = {run["run"]: run["f1"] for run in chosen.record["runs"] if run["split"] == "test"}
    status = read_json(reports / "sharing/status.json")
    return Results(
        match=summary["match"],
        systems=[*variants.values(), *crfs.values()],
        chosen=chosen,
        crf=crfs[condition],
        saved_f1=runs[chosen.record["best_run"]] if len(runs) > 1 else None,
        comparisons=list(_comparisons(variants, sharing)),
        outcomes=find_outcomes(dev[0], dev[1], summary["match"]),
        corpora=read_json(reports / "corpus/summary.json"),
        sharing_off=status.get("reason"),
        joint_labels=read_json(reports / "sharing/labels.json") if status["active"] else [],
        findings=load_findings(reports / "review"),
        seconds=_seconds(timings, plan, status["active"]),
        speeds=speeds,
    )
