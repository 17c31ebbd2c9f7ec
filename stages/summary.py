"""Scores the systems, gives the verdicts, and chooses each model on dev.

The scope `early` has the systems that are trained before the variants, and no folds.
"""

from tagloom.core.files import write_json
from tagloom.core.layout import MODELS, Layout
from tagloom.corpus.prepared import Prepared
from tagloom.evaluation.published import published
from tagloom.evaluation.summary import evaluate
from tagloom.models.systems import find_systems
from tagloom.text.match_rule import EvaluationSettings


def main(project: Layout, scope: str) -> None:
    whole = scope == "all"
    early = [project.crf, project.glossary_crf, project.conditions]
    systems = [*find_systems(*([project.systems] if whole else early))]
    a, b = Prepared(project.corpus), Prepared(project.other)
    gold = {
        side: {s: each.split(s) for s in ("dev", "test")} for side, each in (("a", a), ("b", b))
    }
    gold["a"] |= {"train": a.split("train")} if whole else {}
    summary = evaluate(
        systems, gold, EvaluationSettings.load(project.part("evaluation")).match, MODELS
    )
    summary.save(project.summary(scope))
    if whole:
        write_json(project.scores, published(summary))
