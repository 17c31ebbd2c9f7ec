"""Gather both chains' scores, choose the best variant on dev, and give the verdicts."""

from pathlib import Path

from stages._stage import run, settings
from tagloom.evaluation.summary import CRF, summarise, summary_lines
from tagloom.evaluation.system import SystemScores
from tagloom.files import read_json, write_json
from tagloom.workspace.plan import Plan

SCORES = Path("out/scores")
SHARING = Path("out/sharing/evaluate")


def main() -> None:
    # The plan names the variants: the scores of one that was dropped stay on disk.
    names = settings(Plan, "plan").run
    variants = {name: SystemScores.load(SCORES / f"{name}.json") for name in names}
    conditions = {
        folder.name: {path.stem: SystemScores.load(path) for path in sorted(folder.glob("*.json"))}
        for folder in sorted(SHARING.glob("scores/*"))
    }
    crf = SystemScores.load(SCORES / f"{CRF}.json")
    summary = summarise(variants, crf, read_json(SHARING / "sharing.json"), conditions)
    write_json(Path("reports/summary.json"), summary)
    print(*summary_lines(summary), sep="\n")


if __name__ == "__main__":
    run(main)
