"""Sharing, step 3: adopt the joint labels that two learners agree on, and replace the rest."""

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.predictions import load_predictions
from tagloom.models.sharing.agreement import settle_labels
from tagloom.models.sharing.corpora import (
    load_corpora,
    load_relabelled,
    predicted_by_other,
    save_relabelled,
)
from tagloom.models.sharing.joint import SIDES
from tagloom.models.sharing.settings import SharingSettings
from tagloom.models.sharing.status import active_folder, skipped_after


def main(project: Layout) -> None:
    cross = project.cross_predict
    if skipped_after(cross, project.agreement):
        return
    joint, decisions = settle_labels(
        load_corpora(project.corpus, project.other, cross),
        load_relabelled(project.candidates),
        {side: load_predictions(predicted_by_other(cross, side), "train") for side in SIDES},
        CrfSettings.load(project.part("crf")),
        SharingSettings.load(project.part("sharing")).threshold,
    )
    with active_folder(project.agreement) as folder:
        save_relabelled(folder, joint)
        write_json(folder / "decisions.json", decisions)
