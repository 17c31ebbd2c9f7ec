"""Writes the table of joint labels, and each corpus in the other's scheme."""

from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.models.sharing.corpora import load_corpora, load_relabelled
from tagloom.models.sharing.joint import SIDES, check_reversible
from tagloom.models.sharing.status import active_folder, skipped_after
from tagloom.models.sharing.table import label_rows, write_corpora, write_label_table, write_leaks


def main(project: Layout) -> None:
    if skipped_after(project.cross_predict, project.sharing_report):
        return
    corpora = load_corpora(project.corpus, project.other, project.cross_predict)
    final = load_relabelled(project.correction / "whole")
    for side in SIDES:
        check_reversible(final[side], corpora[side].train, side)
    decisions = read_json(project.agreement / "decisions.json")
    with active_folder(project.sharing_report) as folder:
        write_label_table(folder, label_rows(load_relabelled(project.candidates), decisions, final))
        write_leaks(folder, corpora)
        write_corpora(folder, final)
