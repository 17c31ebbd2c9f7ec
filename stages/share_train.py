"""Trains each sharing condition, and tags both corpora's dev and test in their own schemes."""

from dataclasses import replace

from tagloom.core.layout import Layout
from tagloom.models.crf.model import CrfModel
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.sharing.conditions import fit_conditions, save_conditions
from tagloom.models.sharing.corpora import load_corpora, load_relabelled
from tagloom.models.sharing.joint import SIDES
from tagloom.models.sharing.settings import SharingSettings
from tagloom.models.sharing.status import active_folder, skipped_after
from tagloom.models.systems import System


def main(project: Layout) -> None:
    if skipped_after(project.cross_predict, project.conditions):
        return
    corpora = load_corpora(project.corpus, project.other, project.cross_predict)
    settings = CrfSettings.load(project.part("crf"))
    joint = {
        "trans": load_relabelled(project.agreement),
        "trans_plus": load_relabelled(project.correction / "whole"),
    }
    alone = {side: CrfModel.load(project.cross_predict / "models" / side) for side in SIDES}
    models = {"org": alone} | fit_conditions(corpora, joint, settings)
    # Sharing learns the outermost spans, so A's deeper layers are its own CRF's.
    inner = CrfModel.load(System.load(project.crf).tagger()).inner
    for by_side in models.values():
        by_side["a"] = replace(by_side["a"], inner=inner)
    sharing = SharingSettings.load(project.part("sharing")).model_dump()
    with active_folder(project.conditions) as folder:
        save_conditions(folder, models, corpora, settings, sharing)
