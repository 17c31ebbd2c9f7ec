"""Trains each sharing condition, and scores it on both corpora in their own schemes."""

from dataclasses import replace

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import CrfLearner
from tagloom.models.crf.tagger import CrfTagger
from tagloom.models.driver import run_rounds
from tagloom.models.protocol import AlreadyFitted
from tagloom.models.sharing.conditions import condition_system, fit_conditions
from tagloom.models.sharing.corpora import fits_to_share, load_relabelled
from tagloom.models.sharing.joint import SIDES
from tagloom.models.sharing.settings import SharingSettings


def main(project: Layout) -> None:
    if not (by_fit := fits_to_share(project, project.conditions)):
        return
    crf, sharing = (
        CrfSettings.load(project.part("crf")),
        SharingSettings.load(project.part("sharing")),
    )
    a, b = Prepared(project.corpus), Prepared(project.other).resampling
    models = {}
    for fit in a.resampling.fits:
        joint = {
            "trans": load_relabelled(project.agreement / fit.name),
            "trans_plus": load_relabelled(project.correction / fit.name / "whole"),
        }
        alone = {s: CrfModel.load(project.cross_predict / fit.name / "models" / s) for s in SIDES}
        models[fit.name] = {"org": alone} | fit_conditions(by_fit[fit.name], joint, crf)
        if a.layers > 1:  # Sharing learns the outermost spans, so A's deeper ones are its own.
            [own] = CrfLearner(a.labels, crf, a.layers).fit([fit])
            for by_side in models[fit.name].values():
                by_side["a"] = replace(by_side["a"], inner=own.model.inner)
    final = a.resampling.final.name
    for name, by_side in models[final].items():
        system = condition_system(project.conditions, name, "a", by_fit[final], crf, sharing)
        taggers = {fit: CrfTagger(each[name]["a"]) for fit, each in models.items()}
        run_rounds(system, AlreadyFitted(taggers), a.resampling)
        if b.test:
            system = condition_system(project.conditions, name, "b", by_fit[final], crf, sharing)
            run_rounds(system, AlreadyFitted({b.final.name: CrfTagger(by_side["b"])}), b)
