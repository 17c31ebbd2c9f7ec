"""Data and Vega-Lite templates for `dvc plots`. They go into git, so they hold no corpus text."""

import json
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from tagloom.core.files import atomic_folder
from tagloom.evaluation.summary import Record
from tagloom.report.mistakes import count_confusions
from tagloom.report.results import Results


def _systems(results: Results) -> Iterator[Record]:
    for result in results.summary.listed():
        scores = {key: result.test[key] for key in ("f1", "f1_low", "f1_high")}
        held_out = {f"{result.held_out_name}_f1": result.rows(result.held_out_name)[0]["f1"]}
        yield {"system": result.system.title, **scores, **held_out}


def _curves(results: Results) -> Iterator[Record]:
    for system in (each.system for each in results.summary.listed()):
        for seed, curve in system.curves.items():
            yield from ({"system": system.title, "seed": seed, **point} for point in curve)


def _confusions(results: Results) -> Iterator[Record]:
    confusions = count_confusions(results.outcomes)
    cells = [
        (gold or "(no span)", predicted or "(no span)", count)
        for (gold, predicted), count in confusions.pairs.items()
    ]
    cells += [(label, "(wrong boundary)", count) for label, count in confusions.boundary.items()]
    for cell in sorted(cells):
        yield dict(zip(("labelled", "predicted", "spans"), cell, strict=True))


def save_plots(folder: Path, results: Results) -> None:
    plots = {"systems": _systems, "curves": _curves, "confusions": _confusions}
    with atomic_folder(folder) as draft:
        for name, rows in plots.items():
            # A row to a line, so that a change reads well in `git diff`.
            lines = ",\n".join(json.dumps(row) for row in rows(results))
            (draft / f"{name}.json").write_bytes(f"[\n{lines}\n]\n".encode())
            template = files("tagloom.report") / "vega" / f"{name}.json"
            (draft / f"{name}.vega.json").write_bytes(template.read_bytes())
