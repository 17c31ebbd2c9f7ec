"""Saves the best CRF before any network trains, so that a model is soon ready."""

import logging

from stages.export import save_model
from stages.summary import summary_of
from tagloom.core.layout import Layout
from tagloom.core.shell import quoted
from tagloom.core.translation import tr


def main(project: Layout) -> None:
    summary = summary_of(project, project.crfs)
    save_model(project, summary, "model-crf")
    if not summary.saved_as("model-crf")[0].system.unusable:
        # In full, since the user may have started the run from another folder.
        path = quoted(str(project.model("model-crf").resolve()))
        logging.getLogger("tagloom").warning(
            tr("Ready to use: tagloom tag {path} TEXTS", path=path)
        )
