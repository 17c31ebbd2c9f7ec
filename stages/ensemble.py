"""Combines the variants and the CRF, where that is switched on."""

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.ensemble.settings import EnsembleSettings
from tagloom.models.ensemble.system import save_ensemble
from tagloom.models.systems import find_systems
from tagloom.text.match_rule import EvaluationSettings


def main(project: Layout) -> None:
    settings = EnsembleSettings.load(project.part("ensemble"))
    match = EvaluationSettings.load(project.part("evaluation")).match
    write_json(project.ensemble / "settings.json", settings.model_dump())  # DVC wants an output
    trained = find_systems(project.variants, project.crf, project.glossary_crf)
    members, corpus = [each for each in trained if not each.unusable], Prepared(project.corpus)
    if settings.enabled and len(members) > 1:
        save_ensemble(project.ensemble, members, corpus.splits(), match, corpus.layers)
