"""Dev F and speed of the steps between the fine-tuned tagger and the fast model.

python -m benchmarks.steps CORPUS --corpora FOLDER --work FOLDER [--words N]

Run `benchmarks.saved_fit` on that folder first. That tagger teaches, on the rest of the training
split with its labels hidden. The steps are the fast model, that model with its unsure sentences
passed up, and the teacher's encoder cut down to its lowest layers.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.settings import ENCODERS, FILES
from benchmarks.suite import cut_after
from tagloom.corpus.archive import draw
from tagloom.corpus.prepared import Prepared
from tagloom.corpus.resampling import Fit
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.settings import EncoderSettings
from tagloom.formats.registry import read_corpus
from tagloom.models.cascade.learner import doubt_above_share
from tagloom.models.cascade.tagger import CascadeTagger
from tagloom.models.fast.borrow import borrow_pieces
from tagloom.models.fast.settings import FastSettings, Teaching
from tagloom.models.fast.teaching import Course, first_words, unseen_text
from tagloom.models.fast.training import StudentLearner
from tagloom.models.finetuned.learner import FineTuner
from tagloom.models.finetuned.settings import FineTuneSettings
from tagloom.models.finetuned.tagger import FineTunedTagger
from tagloom.models.protocol import Loading, Predictor
from tagloom.models.systems import System
from tagloom.text.document import Document, sentences_of
from tagloom.text.scores import score_documents
from tagloom.text.words import with_word_spans

SHARES = (0.1, 0.2)
LOWER_LAYERS, LOWER_UPDATES = 3, 800


def report(title: str, tagger: Predictor, gold: Sequence[Document]) -> None:
    started = time.process_time()
    found = [each.spans for each in tagger.predict(gold)]
    rate = sum(map(len, sentences_of(gold))) / (time.process_time() - started)
    f1 = score_documents(gold, with_word_spans(gold, found)).f1
    print(f"| {title} | {f1:.3f} | {rate:,.0f} |", flush=True)


def main(
    name: Annotated[str, typer.Argument(metavar="CORPUS")],
    corpora: Annotated[Path, typer.Option(help="The folder of public corpora.")],
    work: Annotated[Path, typer.Option(help="The folder of `benchmarks.saved_fit`.")],
    words: Annotated[int, typer.Option(help="That the teacher tags.")] = 60_000,
) -> None:
    corpus, loading = Prepared(work / name / "corpus"), Loading()
    plan, teacher = corpus.resampling, System.load(work / name / "seed-1").tagger()
    tagger = FineTunedTagger(teacher, loading)
    print("| tagger | dev F | words a processor second |\n" + "|---" * 3 + "|")
    report("the teacher", tagger, plan.held_out)

    rest = cut_after(read_corpus(corpora / name / FILES[name]["train"]).documents, 500)[1]
    archive = first_words(unseen_text(draw(rest), corpus), words)
    course = Course(tagger, loading, corpus.layers, Teaching(max_words=words))
    lessons, pieces = course.teach(archive), borrow_pieces(ENCODERS[name])
    learner = StudentLearner(lessons, pieces, corpus.labels, corpus.layers, FastSettings())
    [student] = learner.fit(plan.fits)
    report("the fast model", student, plan.held_out)
    for share in SHARES:
        most = doubt_above_share([*student.predict(plan.held_out)], share)
        report(f"with {share:.0%} passed up", CascadeTagger(student, tagger, most), plan.held_out)

    taught = with_word_spans(archive, (spans for _, spans in course.tagged))
    lower = EncoderSettings(name=ENCODERS[name], depth=LOWER_LAYERS, tune_layers="all")
    settings = FineTuneSettings(updates=LOWER_UPDATES, learning_rate=3e-4)
    tuner = FineTuner(corpus, Encoder(lower).record, settings, 1, work / name / "fits")
    [shallow] = tuner.fit([Fit("taught", [*plan.train, *taught])])
    report(f"the lowest {LOWER_LAYERS} layers", shallow, plan.held_out)
    tuner.forget_fits()


if __name__ == "__main__":
    typer.run(main)
