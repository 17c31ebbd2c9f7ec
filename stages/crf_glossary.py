"""Trains the CRFsuite tagger again, with the glossary as evidence, where there is one."""

from dataclasses import replace

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.core.messages import Message
from tagloom.corpus.folds import fold_count
from tagloom.corpus.prepared import Prepared
from tagloom.models.crf.settings import CrfSettings
from tagloom.models.crf.system import NAME, save_crf
from tagloom.models.crf.training import CrfTraining
from tagloom.models.predictions import save_predictions
from tagloom.models.systems import predictions_in
from tagloom.text.glossary import Glossary
from tagloom.text.tags import tag_set


def main(project: Layout) -> None:
    corpus, settings = Prepared(project.corpus), CrfSettings.load(project.part("crf"))
    terms, folder = corpus.glossary(), project.glossary_crf
    write_json(folder / "labels.json", list(terms))  # DVC wants an output
    if not terms:
        return
    splits = corpus.splits()
    train = splits.pop("train")
    training = CrfTraining(
        corpus.trained(), corpus.labels, settings, corpus.layers, Glossary(terms)
    )
    if not fold_count(train):
        place, tags = predictions_in(folder, "train"), tag_set(corpus.labels)
        found = replace(training, documents=train).out_of_fold()
        save_predictions(place, "train", train, tags, found)
    title = f"{NAME} + glossary"
    save_crf(
        folder,
        training.fit(),
        settings,
        splits,
        training.held_out(splits["dev"]),
        name=title,
        title=title,
        about=[Message("glossary")],
        entry=("glossary",),
        against=NAME,
    )
