"""Learns relations and attributes from words alone, for every model to use."""

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.details.rounds import fit_finders


def main(project: Layout) -> None:
    fit_finders(Prepared(project.corpus), project.details)
