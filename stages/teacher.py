"""Takes the best system as the fast model's teacher, with its encoder's pieces."""

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.encoders.settings import EncoderSettings
from tagloom.evaluation.summary import evaluate
from tagloom.models.fast.borrow import borrow_pieces
from tagloom.models.fast.teacher import appoint
from tagloom.models.systems import find_systems
from tagloom.project.plan import Plan
from tagloom.text.match_rule import EvaluationSettings


def main(project: Layout) -> None:
    systems = [e for e in find_systems(project.taggers, project.ensemble) if e.corpus == "a"]
    plan = Prepared(project.corpus).resampling
    match = EvaluationSettings.load(project.part("evaluation")).match
    result, run = evaluate(systems, {"a": plan}, match, {"model": None}).saved_as("model")
    appoint(project.teacher, result.system, run, plan)
    variants = Plan.load(project.part("plan")).run
    variant = result.system.name if result.system.name in variants else variants[0]
    borrow_pieces(EncoderSettings.load(project.encoder(variant)).name).save(project.teacher)
