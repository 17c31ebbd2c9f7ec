"""Saves the runs that the summary chose as the best model and the fast one."""

from collections.abc import Sequence

from tagloom.core.code import code_record, in_recorded_locale
from tagloom.core.installed import release
from tagloom.core.layout import Layout
from tagloom.core.switch import why_off
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.summary import Summary
from tagloom.models.kinds import KINDS
from tagloom.project.history.change import save_held_out
from tagloom.tagging.export import copy_model, export_model, export_nothing
from tagloom.text.denial.own import OwnCues
from tagloom.text.denial.settings import CueSettings


def save_model(project: Layout, summary: Summary, model: str, integers: Sequence[str] = ()) -> None:
    (result, run), folder = summary.saved_as(model), project.model(model)
    made_with = {"tagloom": release(), **code_record(__name__)["libraries"]}
    corpus, corrected = Prepared(project.corpus), summary.models[model].corrected
    with in_recorded_locale(project):
        export_model(
            result.system,
            run,
            corpus,
            summary.match,
            made_with,
            folder,
            corrected,
            integers,
            project.details,
            OwnCues.of(CueSettings.load(project.part("cues"))),
        )


def main(project: Layout) -> None:
    summary, integers = Summary.load(project.summary), list[str]()
    best, run = summary.saved_as("model")
    if not KINDS[best.system.kind].one_core:
        from tagloom.tagging.int8 import harmless_integers  # late, as saving a CRF needs no torch

        integers = harmless_integers(
            best.system, run, Prepared(project.corpus).resampling, summary.match
        )
    for model, system in (("model-fast", project.student), ("model-medium", project.cascade)):
        if reason := why_off(system):
            with in_recorded_locale(project):
                export_nothing(project.model(model), reason)
        else:
            save_model(project, summary, model, integers if system == project.cascade else ())
    if summary.models["model"] == summary.models["model-crf"]:
        copy_model(project.model("model-crf"), project.model("model"))
    else:
        save_model(project, summary, "model", integers)
    save_held_out(project, summary)
