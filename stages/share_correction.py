"""Sharing, step 4: each corpus's joint model corrects the other's joint labels."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.crf.settings import CrfSettings
from tagloom.sharing.corpora import load_corpora, load_relabelled, save_relabelled
from tagloom.sharing.correction import correct
from tagloom.sharing.joint import SIDES, check_reversible
from tagloom.sharing.leakage import without_leaks
from tagloom.sharing.status import active_folder, skipped_after

CROSS = Path("out/sharing/cross-predict")
OUT = Path("out/sharing/correction")


def main() -> None:
    if skipped_after(CROSS, OUT):
        return
    corpora = load_corpora(Path("out/corpus"), CROSS / "leaks.json")
    joint = load_relabelled(Path("out/sharing/agreement"))
    joint = correct(corpora, joint, settings(CrfSettings, "crf"))
    for side in SIDES:
        check_reversible(joint[side], corpora[side].train, side)
    with active_folder(OUT) as folder:
        save_relabelled(folder / "whole", joint)
        # For the neural chain, which is scored on A alone: none of A's dev or test text is here.
        usable = without_leaks(joint["b"], corpora["b"].leaks)
        save_relabelled(folder, {"a": joint["a"], "b": usable})


if __name__ == "__main__":
    run(main)
