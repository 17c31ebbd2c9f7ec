"""Trains the fast model on the teacher's tags and the gold ones, and tags dev and test."""

from tagloom.corpus.folds import outside_fold
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.tags import tag_set
from tagloom.fast.lessons import gold_lessons, load_lessons, mixed, word_count
from tagloom.fast.pieces import Pieces
from tagloom.fast.settings import FastSettings
from tagloom.fast.system import save_student
from tagloom.fast.teacher import Teacher
from tagloom.files import write_json
from tagloom.layout import Layout


def main(project: Layout) -> None:
    settings = FastSettings.load(project.part("fast"))
    write_json(project.student / "settings.json", settings.model_dump())  # DVC wants an output
    if not (teacher := Teacher.load(project.teacher)):
        return
    from tagloom.fast.training import train_student  # only now is torch needed

    corpus = Prepared(project.corpus)
    train = outside_fold(corpus.split("train"), teacher.fold)
    gold = gold_lessons(train, tag_set(corpus.labels), corpus.layers)
    taught = {name: load_lessons(project.lessons / name) for name in ("archive", "altered")}
    lessons = mixed(gold, [*taught["archive"], *taught["altered"]])
    student = train_student(lessons, Pieces.load(project.teacher), corpus.labels, settings)
    words = {name: word_count(each) for name, each in taught.items()}
    save_student(project.student, student, teacher, corpus, settings, words)
