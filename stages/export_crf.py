"""Saves the best CRF before any network trains, so that a model is soon ready."""

import logging

from stages.export import save_model
from stages.summary import summary_of
from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.project.project import as_the_user_sees


def main(project: Layout) -> None:
    summary = summary_of(project, project.crfs)
    save_model(project, summary, "model-crf")
    if not summary.saved_as("model-crf")[0].system.unusable:
        path = as_the_user_sees(project).model("model-crf").as_posix()
        logging.getLogger("tagloom").warning(tr("A first, rougher model is in {path}.", path=path))
