"""Measures F against the amount of labelled text, with a cheap tagger."""

from tagloom.core.files import write_json
from tagloom.core.layout import Layout
from tagloom.corpus.prepared import Prepared
from tagloom.encoders.settings import EncoderSettings
from tagloom.evaluation.curve.fits import better_curve
from tagloom.evaluation.curve.forecast import Curve
from tagloom.project.plan import Plan
from tagloom.text.document import sentences_of
from tagloom.text.words import in_layer, word_spans_of


def main(project: Layout) -> None:
    train = in_layer(Prepared(project.corpus).resampling.train, 0)
    variants = Plan.load(project.part("plan")).run
    frozen = [v for v in variants if not EncoderSettings.load(project.encoder(v)).tune_layers]
    linear = None
    if frozen:
        # Imported late: a run of the CRF alone need not wait for torch.
        from tagloom.encoders.store import VectorStore
        from tagloom.evaluation.curve.vectors import linear_learner, stored_vectors

        vectors = stored_vectors(
            project.views / frozen[0], VectorStore(project.vectors / frozen[0])
        )
        linear = linear_learner(vectors, word_spans_of(train))
    words = sum(map(len, sentences_of(train)))
    write_json(project.curve, Curve(words=words, points=better_curve(train, linear)).model_dump())
