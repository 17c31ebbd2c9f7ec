"""How often `tag --min-precision` keeps its promise on the test splits of the suite.

python -m benchmarks.thresholds WORK/CORPUS...

Run `benchmarks.suite` on WORK first. A case is one label of one corpus's `out/model`.
"""

from dataclasses import replace
from pathlib import Path

import typer

from benchmarks.suite import saved_model_spans
from tagloom.core.layout import Layout
from tagloom.formats.registry import read_corpus
from tagloom.tagging.manifest import read_manifest
from tagloom.tagging.thresholds import step_for
from tagloom.text.scores import Counts, score_documents
from tagloom.text.store import load_documents

PRECISIONS = (0.8, 0.9, 0.95)


def cases(folder: Path, precision: float) -> dict[str, tuple[Counts, Counts | None]]:
    """Each label's counts on test without a threshold and, unless it was refused, with one."""
    manifest = read_manifest(Layout(folder / "project").model("model"))
    gold = read_corpus(folder / "test.jsonl").documents
    tagged = load_documents(saved_model_spans(folder))
    plain = score_documents(gold, tagged).by_label
    found = {}
    for label in plain.keys() & manifest.held_out.keys():
        found[label] = plain[label], None
        if step := step_for(manifest.held_out[label], precision):
            sure = [
                replace(each, spans=tuple(s for s in each.spans if s.score >= step.score))
                for each in tagged
            ]
            found[label] = plain[label], score_documents(gold, sure).by_label[label]
    return found


def main(folders: list[Path]) -> None:
    print("| Asked | Labels | Refused | Held | Least precision | Recall, before and after |")
    print("|---" * 6 + "|")
    for precision in PRECISIONS:
        found = [case for folder in folders for case in cases(folder, precision).values()]
        kept = [(before, after) for before, after in found if after is not None]
        held = sum(after.precision >= precision for _, after in kept)
        least = min((after.precision for _, after in kept), default=float("nan"))
        gold = max(1, sum(before.gold for before, _ in kept))
        recalls = ", ".join(f"{sum(c[side].correct for c in kept) / gold:.2f}" for side in (0, 1))
        counts = f"{len(found)} | {len(found) - len(kept)} | {held} of {len(kept)}"
        print(f"| {precision} | {counts} | {least:.3f} | {recalls} |")


if __name__ == "__main__":
    typer.run(main)
