"""What a finished run tells its user."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from tagloom.evaluation.summary import Summary
from tagloom.evaluation.table import summary_lines
from tagloom.kinds import KINDS
from tagloom.layout import Layout
from tagloom.workspace.speed import measure_speeds


def _typed(path: Path) -> str:
    return shlex.quote(os.path.relpath(path))


def describe_outcome(project: Layout) -> Iterator[str]:
    summary, speeds = Summary.load(project.summary()), measure_speeds(project)
    paths = {name: _typed(project.model(name)) for name in summary.models}
    width = max(map(len, ["saved model", *paths.values()]))
    yield from ("", *summary_lines(summary), "")
    score, best = ("F", "chosen") if summary.out_of_fold else ("test F", "best on dev")
    yield f"{'saved model':{width}}  {score:>6}  words a second  {best}"
    usable = []
    for name, path in paths.items():
        result, run = summary.saved_as(name)
        system = result.system
        if system.unusable:
            yield f"{path:{width}}  holds no model. {KINDS[system.kind].words(system.unusable)}"
            continue
        usable.append(path)
        rate = f"{speeds[name]:,}" if name in speeds else "-"
        which = system.title + (f", seed {run}" if len(system.runs) > 1 else "")
        own = round(result.f1["test"][run], 4)  # rounded as the table's is, so that the two agree
        f1 = summary.headline(name)["f1"] if summary.out_of_fold else own
        yield f"{path:{width}}  {100 * f1:6.1f}  {rate:>14}  {which}"
    if summary.out_of_fold:
        low, high = (100 * summary.headline("model")[key] for key in ("f1_low", "f1_high"))
        yield f"On new text of this kind, expect an F of {low:.1f} to {high:.1f}."
        yield "Saved models learned from every fold. Their F allows for the luck of being chosen."
    yield f"\nThe full report is {_typed(project.page)}."
    if usable:
        yield "Next, tag your own text, one document a line:"
        yield f"  tagloom tag {usable[0]} texts.txt -o tagged.jsonl"
