"""The teacher tags a sample of the archive, and altered copies where that is small."""

import logging
from itertools import chain

from tagloom.core.layout import Layout
from tagloom.core.translation import tr
from tagloom.corpus.prepared import Prepared
from tagloom.models.fast.lessons import save_lessons, word_count
from tagloom.models.fast.pieces import Pieces
from tagloom.models.fast.settings import Teaching
from tagloom.models.fast.teacher import Teacher
from tagloom.models.fast.teaching import Course, unseen_text
from tagloom.models.protocol import Loading
from tagloom.text.store import load_documents


def main(project: Layout) -> None:
    teacher, corpus, loading = Teacher.load(project.teacher), Prepared(project.corpus), Loading()
    tagger = teacher.predictor(project.teacher, loading)
    course = Course(tagger, loading, corpus.layers, Teaching.load(project.part("teaching")))
    learned = corpus.resampling.rounds[0].learns
    # The student cannot take these as they are labelled, but the teacher learned what they have.
    partly = (each for each in learned if each.unchecked(corpus.labels))
    archive = course.teach(chain(partly, unseen_text(load_documents(project.sample), corpus)))
    altered = course.altered(learned, corpus, Pieces.load(project.teacher))
    said = tr(
        "{teacher} tagged {archive:,} words of unlabelled text, and {altered:,} of altered copies.",
        teacher=teacher.title,
        archive=word_count(archive),
        altered=word_count(altered),
    )
    logging.getLogger("tagloom").info(said)
    save_lessons(project.lessons / "archive", archive)
    save_lessons(project.lessons / "altered", altered)
