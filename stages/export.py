"""Saves the run that the summary chose for a model."""

import logging
import shlex

from tagloom.code import code_record
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.summary import Summary
from tagloom.files import read_json
from tagloom.layout import Layout
from tagloom.tagging.export import export_model
from tagloom.translation import in_locale, tr
from tagloom.workspace.installed import release


def main(project: Layout, model: str, scope: str) -> None:
    summary = Summary.load(project.summary(scope))
    result, run = summary.saved_as(model)
    made_with = {"tagloom": release(), **code_record(__name__)["libraries"]}
    corpus, folder = Prepared(project.corpus), project.model(model)
    corrected = summary.models[model].corrected
    with in_locale(read_json(project.locale)["locale"]):
        export_model(result.system, run, corpus, summary.match, made_with, folder, corrected)
    if scope == "early" and not result.system.unusable:
        # In full, since the user may have started the run from another folder.
        path = shlex.quote(str(folder.resolve()))
        logging.getLogger("tagloom").warning(
            tr("Ready to use: tagloom tag {path} TEXTS", path=path)
        )
