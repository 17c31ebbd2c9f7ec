"""Writes a student as a system."""

from collections.abc import Mapping
from pathlib import Path

from tagloom.core.messages import Message
from tagloom.corpus.folds import in_fold
from tagloom.corpus.prepared import Prepared
from tagloom.models.fast.settings import FastSettings
from tagloom.models.fast.student import Student
from tagloom.models.fast.tagger import FastTagger
from tagloom.models.fast.teacher import Teacher
from tagloom.models.predictions import save_predictions
from tagloom.models.systems import ONLY_RUN, System

NAME = "fast model"  # with a space, which no variant's name has


def save_student(
    folder: Path,
    student: Student,
    teacher: Teacher,
    corpus: Prepared,
    settings: FastSettings,
    taught: Mapping[str, int],
) -> None:
    """`taught` has the words of the archive and of altered copies."""
    about = {"teacher": teacher.title, **taught}
    system = System(
        folder=folder,
        name=NAME,
        title=NAME,
        kind="fast",
        about=[Message("student", about)],
        entry=("fast",),
        role="student",
        against=teacher.name,
        fold=teacher.fold,
        settings={ONLY_RUN: {"fast": settings.model_dump(), "lessons": about}},
    )
    student.save(system.tagger())
    tagger = FastTagger(student)
    for split in ("dev", "test"):
        documents = in_fold(corpus.split(split), teacher.fold)
        found = tagger.predict(documents)
        save_predictions(system.predictions(split), split, documents, tagger.tags, found)
    system.save()
