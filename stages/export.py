"""Saves the run that the summary chose for a model."""

import logging

from tagloom.core.code import code_record
from tagloom.core.files import read_json
from tagloom.core.installed import release
from tagloom.core.layout import Layout
from tagloom.core.messages import Message
from tagloom.core.shell import quoted
from tagloom.core.translation import in_locale, tr
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.summary import Summary
from tagloom.models.fast.teacher import Teacher
from tagloom.models.fast.wording import WORDS as FAST_WORDS
from tagloom.models.predictions import load_spans
from tagloom.tagging.export import export_model, export_nothing
from tagloom.text.store import save_documents


def main(project: Layout, model: str, scope: str) -> None:
    summary, folder = Summary.load(project.summary(scope)), project.model(model)
    with in_locale(read_json(project.locale)["locale"]):
        if model not in summary.models:
            export_nothing(folder, FAST_WORDS(Message("off")))
            return
        result, run = summary.saved_as(model)
        made_with = {"tagloom": release(), **code_record(__name__)["libraries"]}
        corpus, corrected = Prepared(project.corpus), summary.models[model].corrected
        teacher = Teacher.load(project.teacher) if model == "model" else None
        int8 = bool(teacher and teacher.int8 and teacher.name == result.system.name)
        export_model(result.system, run, corpus, summary.match, made_with, folder, corrected, int8)
    if model == "model":
        save_documents(project.held_out, load_spans(result.system.predictions("test", run), "test"))
    if scope == "early" and not result.system.unusable:
        # In full, since the user may have started the run from another folder.
        path = quoted(str(folder.resolve()))
        logging.getLogger("tagloom").warning(
            tr("Ready to use: tagloom tag {path} TEXTS", path=path)
        )
