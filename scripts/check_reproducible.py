"""Forces two runs of the checkout, each from nothing, and fails unless their results are the same.

Those are users' default stages, with folds, fine-tuning and the fast model, and both papers'
chains. A small encoder, a slice of the text and few updates keep it short.
Run it from the checkout: `python -m scripts.check_reproducible`.
"""

import difflib
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.project import CHECKOUT, make_project, repro
from tagloom.core.machine import core_count
from tagloom.project.project_params import edited

COMPARED = (
    *("reports/summary.json", "reports/plots/curves.json", "reports/review/findings.csv"),
    # These hold the hash of every file of weights.
    *("out/model/model.json", "out/model-fast/model.json", "out/model-crf/model.json"),
    "out/trained/fine-tuned/1/runs/1/cv.jsonl",
)
BRIEF = {
    "corpus": {"max_sentences": {"train": 120}, "split": {"folds": 2}},
    "other": {"max_sentences": {"train": 80}},
    "run": ["fine-tuned", "baseline", "randpad"],  # randpad, because its views are random
    "encoder": {"by_language": {"en": "sentence-transformers/all-MiniLM-L6-v2"}},
    "train": {"projection": 64, "hidden": 64, "learning_rate": 0.01, "epochs": 8, "min_updates": 1},
    "variants": {"fine-tuned": {"fine_tune": {"updates": 60}}},
    "fast": {"max_words": 1500, "passes": 2, "hidden": 32},
}


def figures_of_a_forced_run(folder: Path) -> list[str]:
    make_project(folder)
    params = edited((CHECKOUT / "params.yaml").read_text(encoding="utf-8"), BRIEF)
    (folder / "params.yaml").write_text(params, encoding="utf-8")
    repro(folder, "--force", "--quiet")
    texts = [(folder / name).read_text(encoding="utf-8") for name in COMPARED]
    return "".join(texts).splitlines()


def main() -> None:
    os.environ.pop("TAGLOOM_VECTOR_CACHE", None)  # or the second run would not encode
    os.environ["OMP_NUM_THREADS"] = str(max(1, core_count() // 2))  # they run side by side
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        first, second = pool.map(figures_of_a_forced_run, [Path(scratch, name) for name in "ab"])
    if first != second:
        sys.exit("\n".join(difflib.unified_diff(first, second, "first", "second", lineterm="")))
    print(f"Two forced runs gave the same {len(first):,} lines of figures.")


if __name__ == "__main__":
    main()
