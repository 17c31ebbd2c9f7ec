"""Takes the best system as the fast model's teacher, with its encoder's pieces."""

from tagloom.core.layout import Layout
from tagloom.models.fast.settings import FastSettings
from tagloom.models.fast.teacher import appoint, no_teacher
from tagloom.project.plan import Plan


def main(project: Layout) -> None:
    if not FastSettings.load(project.part("fast-enabled")).enabled:
        return no_teacher(project.teacher)
    # Imported late: a run with no fast model need not wait for torch.
    from tagloom.corpus.prepared import Prepared
    from tagloom.encoders.settings import EncoderSettings
    from tagloom.evaluation.summary import evaluate
    from tagloom.models.fast.borrow import borrow_pieces
    from tagloom.models.systems import find_systems
    from tagloom.text.match_rule import EvaluationSettings

    folders = (
        project.variants,
        project.crf,
        project.ensemble,
        project.glossary_crf,
        project.conditions,
    )
    systems = [each for each in find_systems(*folders) if each.corpus == "a"]
    corpus, match = (
        Prepared(project.corpus),
        EvaluationSettings.load(project.part("evaluation")).match,
    )
    gold = {"a": {split: corpus.split(split) for split in ("dev", "test")}}
    result, run = evaluate(systems, gold, match, {"model": None}).saved_as("model")
    appoint(project.teacher, result.system, run, corpus, match)
    variants = Plan.load(project.part("plan")).run
    variant = result.system.name if result.system.name in variants else variants[0]
    return borrow_pieces(EncoderSettings.load(project.encoder(variant)).name).save(project.teacher)
