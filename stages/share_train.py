"""Train each sharing condition, and tag both corpora's dev and test in their own schemes."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.store import save_documents
from tagloom.crf.model import CrfModel
from tagloom.crf.settings import CrfSettings
from tagloom.crf.tagger import CrfTagger
from tagloom.sharing.conditions import CHOICES, fit_conditions
from tagloom.sharing.corpora import load_corpora, load_relabelled
from tagloom.sharing.joint import SIDES
from tagloom.sharing.status import active_folder, skipped_after

CROSS = Path("out/sharing/cross-predict")
OUT = Path("out/sharing/train")


def main() -> None:
    if skipped_after(CROSS, OUT):
        return
    corpora = load_corpora(Path("out/corpus"), CROSS / "leaks.json")
    joint = {
        "trans": load_relabelled(Path("out/sharing/agreement")),
        "trans_plus": load_relabelled(Path("out/sharing/correction/whole")),
    }
    models = fit_conditions(corpora, joint, settings(CrfSettings, "crf"))
    models["org"] = {side: CrfModel.load(CROSS / "models" / side) for side in SIDES}
    with active_folder(OUT) as folder:
        for name, by_side in models.items():
            for side, model in by_side.items():
                tagger = CrfTagger(model)
                for split, documents in corpora[side].scored.items():
                    save_documents(folder / side / name / f"{split}.jsonl", tagger.tag(documents))
            if name in CHOICES:
                by_side["a"].save(folder / "a" / name / "model")


if __name__ == "__main__":
    run(main)
