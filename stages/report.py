"""Writes the report, the data for `dvc plots`, and the list of what made each result."""

from tagloom.core.code import in_recorded_locale
from tagloom.core.files import atomic_text, read_json, write_json
from tagloom.core.layout import Layout
from tagloom.core.switch import why_off
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.settings import CorpusSettings
from tagloom.evaluation.curve.forecast import Curve
from tagloom.evaluation.review.findings import load_findings
from tagloom.evaluation.summary import Summary
from tagloom.models.predictions import load_spans
from tagloom.models.sharing.settings import SharingSettings
from tagloom.project.commands import Commands
from tagloom.project.history.change import change_since_last
from tagloom.project.history.differences import differences_since
from tagloom.project.made import load_steps, versions_by_step
from tagloom.project.plan import Plan
from tagloom.project.project import outermost
from tagloom.project.report_settings import ReportSettings
from tagloom.project.speed import measure_speeds
from tagloom.report.mistakes import find_outcomes
from tagloom.report.page import render_page
from tagloom.report.plots import save_plots
from tagloom.report.results import Results
from tagloom.tagging.manifest import read_manifest
from tagloom.text.parts import place_at


def main(project: Layout) -> None:
    summary, off = Summary.load(project.summary), why_off(project.sharing_report)
    chosen, run = summary.saved_as("model")
    predicted = load_spans(chosen.system.predictions(run), chosen.held_out_name)
    own, other = (CorpusSettings.load(project.part(each)) for each in ("corpus", "other"))
    manifest = None if chosen.system.unusable else read_manifest(project.model("model"))
    plan, speeds = Prepared(project.corpus).resampling, measure_speeds(project)
    training_files = {place_at(each, 0)[0] for each in plan.train}
    change = change_since_last(project, summary.match)
    results = Results(
        summary,
        find_outcomes(plan.held_out, predicted, summary.match),
        corpora=read_json(project.corpus_report / "summary.json"),
        sharing_off=off,
        joint_labels=[] if off else read_json(project.sharing_report / "labels.json"),
        findings=[each for each in load_findings(project.review) if each.file in training_files],
        commands=Commands.of(project, summary, speeds),
        steps=load_steps(project.made, Plan.load(project.part("plan"))),
        speeds=speeds,
        name=outermost(project).root.resolve().name,
        curve=Curve.model_validate(read_json(project.curve)),
        change=change,
        differences=differences_since(project, change.against) if change else None,
        held_out=manifest.held_out if manifest else {},
        details=manifest.detail_scores if manifest else {},
        files=(own.files.get("train") or own.files["added"], other.files.get("train", "")),
        threshold=SharingSettings.load(project.part("sharing")).threshold,
    )
    with atomic_text(project.page) as stream, in_recorded_locale(project):
        stream.write(render_page(results, ReportSettings.load(project.part("report")).include_text))
    save_plots(project.plots, results)
    write_json(project.versions, {"version": 1, "steps": versions_by_step(results.steps)})
