"""Trains the fast model on the teacher's tags and the gold ones."""

from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.models.driver import run_rounds
from tagloom.models.fast.lessons import load_lessons, word_count
from tagloom.models.fast.pieces import Pieces
from tagloom.models.fast.settings import FastSettings
from tagloom.models.fast.teacher import Teacher
from tagloom.models.fast.training import StudentLearner
from tagloom.models.systems import ONLY_RUN, System

NAME = "fast model"  # with a space, which no variant's name has


def main(project: Layout) -> None:
    settings, corpus = FastSettings.load(project.part("fast")), Prepared(project.corpus)
    teacher, pieces = Teacher.load(project.teacher), Pieces.load(project.teacher)
    archive, altered = (load_lessons(project.lessons / name) for name in ("archive", "altered"))
    about = {
        "teacher": teacher.title,
        "archive": word_count(archive),
        "altered": word_count(altered),
    }
    system = System(
        folder=project.student,
        name=NAME,
        title=NAME,
        kind="fast",
        entry=("fast",),
        role="student",
        against=teacher.name,
        first_round_only=True,
        settings={ONLY_RUN: {"fast": settings.model_dump(), "lessons": about}},
    )
    learner = StudentLearner([*archive, *altered], pieces, corpus.labels, corpus.layers, settings)
    run_rounds(system, learner, corpus.resampling)
