"""Forces two runs of the sample, each from nothing, and fails unless their figures are the same.

It trains both chains, but on a slice and with two neural variants, so that CI stays short.
Run it from the checkout: `python -m scripts.check_reproducible`.
"""

import difflib
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.project import make_project, repro
from tagloom.core.machine import core_count

COMPARED = ("reports/summary.json", "reports/plots/curves.json", "reports/review/findings.csv")
SLICE = {"train": 150, "dev": 40, "test": 40}
BRIEF = {
    "corpus": {"files": {"train": "data/reports.jsonl"}, "max_sentences": SLICE},
    "other": {"files": {"train": "data/maintenance.jsonl"}, "max_sentences": {"train": 100}},
    "run": ["baseline", "randpad"],  # randpad, because its views are random
    "seeds": [1],
    "fast": {"enabled": True, "max_words": 1500, "passes": 2, "hidden": 32},
    "train": {"projection": 64, "hidden": 64, "learning_rate": 0.01, "epochs": 8, "min_updates": 1},
}


def figures_of_a_forced_run(folder: Path) -> list[str]:
    repro(make_project(folder, **BRIEF), "--force", "--quiet")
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
