"""Sharing, step 3: adopt the joint labels that two learners agree on, and replace the rest."""

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.predictions import load_predictions
from tagloom.models.sharing.agreement import dice_by_label, settle_labels, two_opinions
from tagloom.models.sharing.corpora import (
    fits_to_share,
    load_relabelled,
    predicted_by_other,
    save_relabelled,
)
from tagloom.models.sharing.joint import SIDES
from tagloom.models.sharing.settings import SharingSettings


def main(project: Layout) -> None:
    by_fit, crf = fits_to_share(project, project.agreement), CrfSettings.load(project.part("crf"))
    threshold = SharingSettings.load(project.part("sharing")).threshold
    rounds = []
    for fit, corpora in by_fit.items():
        candidates, cross = load_relabelled(project.candidates / fit), project.cross_predict / fit
        if corpora["a"].held_out:
            rounds.append(pairs := two_opinions(corpora, candidates, crf))
        else:  # The final fit holds no text out, so it goes by that of all the rounds.
            pairs = [pair for each in rounds for pair in each]
        step_one = {s: load_predictions(predicted_by_other(cross, s), "train") for s in SIDES}
        joint, decisions = settle_labels(
            corpora, candidates, step_one, dice_by_label(pairs), threshold
        )
        save_relabelled(project.agreement / fit, joint)
        write_json(project.agreement / fit / "decisions.json", decisions)
