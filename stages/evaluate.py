"""Count one system's right, found and gold spans, for each run and document."""

from collections import defaultdict
from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.model import Document
from tagloom.corpus.store import load_documents
from tagloom.evaluation.settings import EvaluationSettings
from tagloom.evaluation.system import score_system
from tagloom.files import read_json

FOLDERS = {"dev": "out/predictions", "test": "out/predictions", "train": "out/folds"}


def main(system: str) -> None:
    gold = {}
    runs: dict[str, dict[str, list[Document]]] = defaultdict(dict)
    for split, parent in FOLDERS.items():
        folder = Path(parent) / system
        if names := read_json(folder / "runs.json"):
            gold[split] = load_documents(Path("out/corpus/a") / f"{split}.jsonl")
        for name in names:
            predicted = load_documents(folder / name / f"{split}.jsonl")
            # Only spans are scored, and the words of many runs would fill memory.
            runs[name][split] = [Document(each.id, each.text, each.spans) for each in predicted]
    match = settings(EvaluationSettings, "evaluation").match
    score_system(gold, runs, match).save(Path("out/scores") / f"{system}.json")


if __name__ == "__main__":
    run(main)
