"""Sharing, step 4: each corpus's joint model corrects the other's joint labels."""

from tagloom.core.layout import Layout
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.sharing.corpora import fits_to_share, load_relabelled, save_relabelled
from tagloom.models.sharing.correction import correct
from tagloom.models.sharing.joint import SIDES, check_reversible
from tagloom.models.sharing.leakage import without_leaks


def main(project: Layout) -> None:
    settings = CrfSettings.load(project.part("crf"))
    for fit, corpora in fits_to_share(project, project.correction).items():
        joint = correct(corpora, load_relabelled(project.agreement / fit), settings)
        for side in SIDES:
            check_reversible(joint[side], corpora[side].train, side)
        save_relabelled(project.correction / fit / "whole", joint)
        # For the neural chain, which is scored on A alone: none of A's held-out text is here.
        usable = without_leaks(joint["b"], corpora["b"].leaks)
        save_relabelled(project.correction / fit, {"a": joint["a"], "b": usable})
