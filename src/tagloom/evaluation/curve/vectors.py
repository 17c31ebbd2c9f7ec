"""The curve's learner where the project has an encoder: a linear tagger on its frozen vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tagloom.encoders.settings import EncoderSettings
from tagloom.evaluation.curve.fits import Learner, Trial
from tagloom.models.probe.choice import frozen_vectors
from tagloom.models.probe.linear import LinearTagger
from tagloom.text.document import Document, Span, sentences_of
from tagloom.text.words import word_spans_of


def linear_learner(encoder: EncoderSettings, train: Sequence[Document], cache: Path) -> Learner:
    passages = [sentence.words for sentence in sentences_of(train)]
    # Summed over the encoder's layers, which makes the fits quick.
    vectors = [
        each
        if each.shape[1] % encoder.layers
        else each.reshape(len(each), encoder.layers, -1).sum(axis=1)
        for each in frozen_vectors(encoder, passages, cache)
    ]
    tagger = LinearTagger(vectors, word_spans_of(train))

    def learn(trials: Sequence[Trial]) -> Iterator[list[tuple[Span, ...]]]:
        return (tagger.spans(learned, tested) for learned, tested in trials)

    return learn
