"""Joins the fast model and its teacher, for a model between the two."""

from tagloom.core.layout import Layout
from tagloom.core.messages import Message
from tagloom.core.switch import write_off
from tagloom.corpus.prepared import Prepared
from tagloom.models.cascade.learner import PASSED_SHARE, CascadeLearner, SavedTagger
from tagloom.models.driver import run_rounds
from tagloom.models.fast.teacher import TAGGER, Teacher
from tagloom.models.kinds import KINDS
from tagloom.models.systems import ONLY_RUN, System

NAME = "medium model"  # with a space, which no variant's name has


def main(project: Layout) -> None:
    teacher, student = Teacher.load(project.teacher), System.load(project.student)
    if KINDS[teacher.kind].one_core:
        write_off(project.cascade, Message("teacher_is_fast"))
        return
    differences = {
        "folder": project.cascade,
        "name": NAME,
        "title": NAME,
        "kind": "cascade",
        "entry": ("medium",),
        "settings": {ONLY_RUN: {"teacher": teacher.title, "share": PASSED_SHARE}},
    }
    first = SavedTagger(student.kind, student.tagger())
    learner = CascadeLearner(first, SavedTagger(teacher.kind, project.teacher / TAGGER))
    run_rounds(student.model_copy(update=differences), learner, Prepared(project.corpus).resampling)
