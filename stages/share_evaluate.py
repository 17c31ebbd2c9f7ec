"""Writes the final fit's table of joint labels, and each corpus in the other's scheme."""

from tagloom.core.files import read_json
from tagloom.core.layout import Layout
from tagloom.models.sharing.corpora import fits_to_share, load_relabelled
from tagloom.models.sharing.table import label_rows, write_corpora, write_label_table, write_leaks


def main(project: Layout) -> None:
    if not (by_fit := fits_to_share(project, project.sharing_report)):
        return
    *_, final = by_fit
    joint = load_relabelled(project.correction / final / "whole")
    decisions = read_json(project.agreement / final / "decisions.json")
    rows = label_rows(load_relabelled(project.candidates / final), decisions, joint)
    write_label_table(project.sharing_report, rows)
    write_leaks(project.sharing_report, by_fit.values())
    write_corpora(project.sharing_report, joint)
