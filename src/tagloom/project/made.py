"""The record that each step leaves of how long it took, and of the versions that made it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tagloom.core.files import read_json
from tagloom.project.plan import Plan


def load_steps(folder: Path, plan: Plan) -> list[dict[str, Any]]:
    """Without the steps that were off, or of dropped variants and seeds, whose records stay."""
    wanted = {"variant": plan.run, "seed": list(map(str, plan.seeds))}
    return [
        step
        for step in map(read_json, sorted(folder.glob("*.json")))
        if step
        and all(each in wanted.get(name, [each]) for name, each in step["arguments"].items())
    ]


def versions_by_step(steps: Sequence[dict[str, Any]]) -> dict[str, dict[str, str]]:
    return {" ".join([s["stage"], *s["arguments"].values()]): s["versions"] for s in steps}
