"""Scores the systems, gives the verdicts, and chooses each model on the held-out text."""

from pathlib import Path

from tagloom.core.files import write_json
from tagloom.core.layout import MODELS, Layout
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.published import published
from tagloom.evaluation.summary import Summary, evaluate
from tagloom.models.systems import find_systems
from tagloom.text.match_rule import EvaluationSettings


def summary_of(project: Layout, *folders: Path) -> Summary:
    corpora = {"a": Prepared(project.corpus).resampling, "b": Prepared(project.other).resampling}
    match = EvaluationSettings.load(project.part("evaluation")).match
    return evaluate([*find_systems(*folders)], corpora, match, MODELS)


def main(project: Layout) -> None:
    summary = summary_of(project, *project.systems)
    summary.save(project.summary)
    write_json(project.scores, published(summary))
