"""Trains the fast model on the teacher's tags and the gold ones, and tags dev and test."""

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.corpus.folds import outside_fold
from tagloom.corpus.prepared import Prepared
from tagloom.models.fast.lessons import gold_lessons, load_lessons, mixed, word_count
from tagloom.models.fast.pieces import Pieces
from tagloom.models.fast.settings import FastSettings
from tagloom.models.fast.system import save_student
from tagloom.models.fast.teacher import Teacher
from tagloom.text.tags import tag_set


def main(project: Layout) -> None:
    settings = FastSettings.load(project.part("fast"))
    write_json(project.student / "settings.json", settings.model_dump())  # DVC wants an output
    if not (teacher := Teacher.load(project.teacher)):
        return
    from tagloom.models.fast.training import train_student  # only now is torch needed

    corpus = Prepared(project.corpus)
    train = outside_fold(corpus.split("train"), teacher.fold)
    gold = gold_lessons(train, tag_set(corpus.labels), corpus.layers)
    taught = {name: load_lessons(project.lessons / name) for name in ("archive", "altered")}
    lessons = mixed(gold, [*taught["archive"], *taught["altered"]])
    student = train_student(lessons, Pieces.load(project.teacher), corpus.labels, settings)
    words = {name: word_count(each) for name, each in taught.items()}
    save_student(project.student, student, teacher, corpus, settings, words)
