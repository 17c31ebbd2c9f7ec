"""List the places where a label is most likely wrong."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.corpus.store import load_splits
from tagloom.corpus.tags import tag_set
from tagloom.files import read_json
from tagloom.review.findings import save_findings
from tagloom.review.inputs import load_held_out
from tagloom.review.ranking import rank
from tagloom.review.settings import ReviewSettings
from tagloom.workspace.plan import Plan

CORPUS = Path("out/corpus/a")
OTHER_MODEL = Path("out/sharing/cross-predict/a-by-b")
OUT = Path("reports/review")
HELD_OUT = {
    "train": Path("out/folds"),
    "dev": Path("out/predictions"),
    "test": Path("out/predictions"),
}


def main() -> None:
    review = settings(ReviewSettings, "review")
    systems = [*settings(Plan, "plan").run, "crf"]
    splits = {
        split: load_held_out(split, documents, (HELD_OUT[split] / s for s in systems), OTHER_MODEL)
        for split, documents in load_splits(CORPUS).items()
        if split != "test" or review.include_test
    }
    known = [document for split in splits.values() for document in split.documents]
    findings = rank(splits, tag_set(read_json(CORPUS / "info.json")["labels"]), known)
    listed = findings[: review.max_findings]
    save_findings(OUT, listed)
    print(f"{OUT / 'findings.csv'} lists the {len(listed):,} most suspect labels, the worst first.")
    if len(listed) < len(findings):
        print(f"{len(findings) - len(listed):,} weaker ones are past `review.max_findings`.")


if __name__ == "__main__":
    run(main)
