"""Sharing, step 2: each pair of labels seen on a span becomes a joint label."""

from tagloom.core.layout import Layout
from tagloom.models.predictions import load_spans
from tagloom.models.sharing.candidates import join_documents
from tagloom.models.sharing.corpora import load_corpora, predicted_by_other, save_relabelled
from tagloom.models.sharing.status import active_folder, skipped_after


def main(project: Layout) -> None:
    if skipped_after(project.cross_predict, project.candidates):
        return
    joined = {}
    for side, corpus in load_corpora(project.corpus, project.other, project.cross_predict).items():
        predicted = load_spans(predicted_by_other(project.cross_predict, side), "train")
        joined[side] = join_documents(corpus.train, predicted, side)
    with active_folder(project.candidates) as folder:
        save_relabelled(folder, joined)
