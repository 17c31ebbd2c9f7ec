"""Sharing, step 3: adopt the joint labels that two learners agree on, and replace the rest."""

from collections import Counter
from pathlib import Path

from stages._stage import run, settings
from tagloom.crf.settings import CrfSettings
from tagloom.files import write_json
from tagloom.predictions import load_predictions
from tagloom.sharing.agreement import adopt, measure_agreement, replace_rejected
from tagloom.sharing.candidates import label_counts
from tagloom.sharing.corpora import load_corpora, load_relabelled, save_relabelled
from tagloom.sharing.joint import SIDES, check_reversible, opposite
from tagloom.sharing.settings import SharingSettings
from tagloom.sharing.status import active_folder, skipped_after

CROSS = Path("out/sharing/cross-predict")
OUT = Path("out/sharing/agreement")


def main() -> None:
    if skipped_after(CROSS, OUT):
        return
    corpora = load_corpora(Path("out/corpus"), CROSS / "leaks.json")
    candidates = load_relabelled(Path("out/sharing/candidates"))
    agreement = measure_agreement(corpora, candidates, settings(CrfSettings, "crf"))
    counts = label_counts([*candidates["a"], *candidates["b"]])
    adopted = adopt(agreement, counts, settings(SharingSettings, "sharing").threshold)
    joint, became = {}, {label: Counter[str]() for label in agreement}
    for side in SIDES:
        tags, predictions = load_predictions(CROSS / f"{side}-by-{opposite(side)}", "train")
        joint[side], changes = replace_rejected(candidates[side], side, adopted, tags, predictions)
        check_reversible(joint[side], corpora[side].train, side)
        for label, replacements in changes.items():
            became[label] += replacements
    decisions = {
        label: {
            "agreement": dice,
            "adopted": label in adopted,
            "became": dict(became[label].most_common()),
        }
        for label, dice in agreement.items()
    }
    with active_folder(OUT) as folder:
        save_relabelled(folder, joint)
        write_json(folder / "decisions.json", decisions)


if __name__ == "__main__":
    run(main)
