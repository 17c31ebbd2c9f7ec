"""What a finished run tells its user."""

import os
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from tagloom.errors import TagloomError
from tagloom.evaluation.summary import summary_lines
from tagloom.files import read_json
from tagloom.tagging.manifest import Manifest, read_manifest
from tagloom.workspace.speed import MODELS


def describe_outcome(root: Path, speeds: Mapping[str, int], here: Path) -> str:
    """Paths are given as they are typed from `here`."""

    def typed(path: str) -> str:
        return shlex.quote(os.path.relpath(root / path, here))

    lines = ["", *summary_lines(read_json(root / "reports/summary.json")), ""]
    models, notes = {}, []
    for name in MODELS:
        try:
            manifest = read_manifest(root / "out" / name)
            models[typed(f"out/{name}")] = (manifest, speeds.get(name))
        except TagloomError as error:
            notes.append(str(error))
    lines += [*_accuracy_against_speed(models), *notes]
    lines += ["", f"The full report is {typed('reports/index.html')}."]
    if models:
        lines += [
            "Next, tag your own text, one document a line:",
            f"  tagloom tag {next(iter(models))} texts.txt -o tagged.jsonl",
        ]
    return "\n".join(lines)


def _accuracy_against_speed(models: Mapping[str, tuple[Manifest, int | None]]) -> Iterator[str]:
    if not models:
        return
    width = max(map(len, ["saved model", *models]))
    yield f"{'saved model':{width}}  test F  words a second  what it is"
    for path, (manifest, speed) in models.items():
        f1 = manifest.scores.get("test", {}).get("f1")
        score = "-" if f1 is None else f"{100 * f1:.1f}"
        rate = "-" if speed is None else f"{speed:,}"
        yield f"{path:{width}}  {score:>6}  {rate:>14}  {manifest.name}"
    yield "Speeds are for one process. `tagloom tag` runs a CRF in one process for each core."
