"""Sharing, step 4: each corpus's joint model corrects the other's joint labels."""

from tagloom.core.layout import Layout
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.sharing.corpora import load_corpora, load_relabelled, save_relabelled
from tagloom.models.sharing.correction import correct
from tagloom.models.sharing.joint import SIDES, check_reversible
from tagloom.models.sharing.leakage import without_leaks
from tagloom.models.sharing.status import active_folder, skipped_after


def main(project: Layout) -> None:
    if skipped_after(project.cross_predict, project.correction):
        return
    corpora = load_corpora(project.corpus, project.other, project.cross_predict)
    settings = CrfSettings.load(project.part("crf"))
    joint = correct(corpora, load_relabelled(project.agreement), settings)
    for side in SIDES:
        check_reversible(joint[side], corpora[side].train, side)
    with active_folder(project.correction) as folder:
        save_relabelled(folder / "whole", joint)
        # For the neural chain, which is scored on A alone: none of A's dev or test text is here.
        usable = without_leaks(joint["b"], corpora["b"].leaks)
        save_relabelled(folder, {"a": joint["a"], "b": usable})
