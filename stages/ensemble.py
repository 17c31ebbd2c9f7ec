"""Combines every tagger that learned the user's own labels."""

from tagloom.core.layout import Layout
from tagloom.core.messages import Message
from tagloom.core.switch import write_off
from tagloom.corpus.prepared import Prepared
from tagloom.models.ensemble.system import save_ensemble
from tagloom.models.systems import find_systems
from tagloom.text.match_rule import EvaluationSettings


def main(project: Layout) -> None:
    match = EvaluationSettings.load(project.part("evaluation")).match
    members = [e for e in find_systems(project.taggers) if e.is_candidate and not e.unusable]
    if not save_ensemble(project.ensemble, members, Prepared(project.corpus), match):
        write_off(project.ensemble, Message("one_member"))
