"""Sharing, step 1: train on each corpus and tag the other."""

import sys
from pathlib import Path

from stages._stage import run, settings
from tagloom.crf.model import CrfModel
from tagloom.crf.settings import CrfSettings
from tagloom.crf.tagger import CrfTagger
from tagloom.predictions import save_predictions
from tagloom.sharing.corpora import load_corpora, save_leaks
from tagloom.sharing.cross_prediction import fit_originals
from tagloom.sharing.joint import SIDES, opposite
from tagloom.sharing.settings import SharingInputs
from tagloom.sharing.status import active_folder, reason_to_skip, write_skipped

PREPARED = Path("out/corpus")
OUT = Path("out/sharing/cross-predict")


def skip(reason: str) -> None:
    print(f"Corpus sharing is off: {reason}.", file=sys.stderr)
    write_skipped(OUT, reason)


def main() -> None:
    if reason := reason_to_skip(settings(SharingInputs, "sharing-inputs").enabled, PREPARED):
        return skip(reason)
    corpora = load_corpora(PREPARED)
    for side, corpus in corpora.items():
        where = f"corpus {opposite(side).upper()}'s dev or test split"
        if not corpus.examples():
            return skip(f"all of corpus {side.upper()}'s training text is in {where}")
        if corpus.leaks:
            print(
                f"{len(corpus.leaks)} of corpus {side.upper()}'s training sentences are in {where}."
                " Sharing does not train on them; reports/sharing/leakage.csv will list them.",
                file=sys.stderr,
            )
    on_all_of_a = CrfModel.load(Path("out/trained/crf"))
    models = fit_originals(corpora, settings(CrfSettings, "crf"), on_all_of_a)
    with active_folder(OUT) as folder:
        save_leaks(folder / "leaks.json", corpora)
        for side in SIDES:
            models[side].save(folder / "models" / side)
            tagger = CrfTagger(models[opposite(side)])
            tagged = folder / f"{side}-by-{opposite(side)}"
            for split, documents in ("train", corpora[side].train), ("dev", corpora[side].dev):
                save_predictions(tagged, split, documents, tagger.tags, tagger.predict(documents))
    return None


if __name__ == "__main__":
    run(main)
