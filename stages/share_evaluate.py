"""Score each sharing condition, and write the joint labels and the converted corpora."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.store import load_documents
from tagloom.evaluation.settings import EvaluationSettings
from tagloom.evaluation.system import score_system
from tagloom.files import read_json, write_json
from tagloom.sharing.conditions import CONDITIONS
from tagloom.sharing.corpora import load_corpora, load_relabelled
from tagloom.sharing.joint import SIDES, check_reversible
from tagloom.sharing.results import corpus_results
from tagloom.sharing.status import active_folder, skipped_after
from tagloom.sharing.table import label_rows, write_corpora, write_label_table, write_leaks

SHARING = Path("out/sharing")
OUT = SHARING / "evaluate"
REPORTS = Path("reports/sharing")


def main() -> None:
    if skipped_after(SHARING / "cross-predict", OUT, REPORTS):
        write_json(OUT / "sharing.json", None)
        return
    match = settings(EvaluationSettings, "evaluation").match
    corpora = load_corpora(Path("out/corpus"), SHARING / "cross-predict/leaks.json")
    final = load_relabelled(SHARING / "correction/whole")
    for side in SIDES:
        check_reversible(final[side], corpora[side].train, side)
    with active_folder(OUT) as folder:
        results = {}
        for side in SIDES:
            gold, trained = corpora[side].scored, SHARING / "train" / side
            predicted = {
                name: {split: load_documents(trained / name / f"{split}.jsonl") for split in gold}
                for name in CONDITIONS
                if (trained / name).is_dir()
            }
            results[side] = corpus_results(gold, predicted, match)
            for name, splits in predicted.items() if results[side] else ():
                scores = score_system(gold, {"1": splits}, match)
                scores.save(folder / "scores" / side / f"{name}.json")
        write_json(folder / "sharing.json", results)
    candidates = load_relabelled(SHARING / "candidates")
    decisions = read_json(SHARING / "agreement/decisions.json")
    with active_folder(REPORTS) as folder:
        write_label_table(folder, label_rows(candidates, decisions, final))
        write_leaks(folder, corpora)
        write_corpora(folder, final)


if __name__ == "__main__":
    run(main)
