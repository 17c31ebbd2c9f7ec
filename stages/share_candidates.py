"""Sharing, step 2: each pair of labels seen on a span becomes a joint label."""

from tagloom.core.layout import Layout
from tagloom.models.predictions import load_spans
from tagloom.models.sharing.candidates import join_documents
from tagloom.models.sharing.corpora import fits_to_share, predicted_by_other, save_relabelled


def main(project: Layout) -> None:
    for fit, corpora in fits_to_share(project, project.candidates).items():
        joined = {}
        for side, corpus in corpora.items():
            predicted = load_spans(predicted_by_other(project.cross_predict / fit, side), "train")
            joined[side] = join_documents(corpus.train, predicted, side)
        save_relabelled(project.candidates / fit, joined)
