"""Measures F against the amount of labelled text, with a cheap tagger."""

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.encoders.settings import EncoderSettings
from tagloom.evaluation.curve.fits import better_curve
from tagloom.evaluation.curve.forecast import Curve
from tagloom.project.plan import Plan
from tagloom.text.document import on_common_labels, sentences_of
from tagloom.text.words import in_layer


def main(project: Layout) -> None:
    train = in_layer(on_common_labels(Prepared(project.corpus).resampling.train), 0)
    linear = None
    if variants := Plan.load(project.part("plan")).run:
        # Imported late: a run of the CRF alone need not wait for torch.
        from tagloom.evaluation.curve.vectors import linear_learner

        encoder = EncoderSettings.load(project.encoder(variants[0]))
        linear = linear_learner(encoder, train, project.vectors_in_use)
    words = sum(map(len, sentences_of(train)))
    write_json(project.curve, Curve(words=words, points=better_curve(train, linear)).model_dump())
