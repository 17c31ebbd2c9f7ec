"""A recorded run's F, with its range, from the scores that its commit holds."""

import json

from tagloom.core.layout import Layout
from tagloom.evaluation.estimate import Estimate
from tagloom.project.history.runs import TAG, Run
from tagloom.project.tools import git


def recorded_estimate(project: Layout, run: Run) -> Estimate:
    scores = f"refs/tags/{TAG}{run.number}:{Layout().scores.as_posix()}"
    recorded = json.loads(git(project.root, "cat-file", "blob", scores))
    return Estimate.model_validate(recorded["models"]["model"])
