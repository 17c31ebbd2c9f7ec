"""Scores each encoder of a short list on a sample of the training text, and takes the best."""

import logging
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagloom.core.errors import TagloomError
from tagloom.core.translation import tr
from tagloom.corpus.resampling import Resampling
from tagloom.corpus.splitting import in_folds
from tagloom.encoders.encoder import Encoder
from tagloom.encoders.extract import extract
from tagloom.encoders.passage import Passage, content_key
from tagloom.encoders.settings import EncoderSettings, located
from tagloom.encoders.store import VectorStore
from tagloom.models.probe.linear import probe_f1
from tagloom.text.document import Document, Span, sentences_of
from tagloom.text.words import in_layer, word_spans_of

SAMPLE_WORDS = 12_000
FOLDS = 3
LAYERS = 4
CLEAR_LEAD = 0.01  # over the first of the list, which is the likeliest to be best

_log = logging.getLogger("tagloom")


def probe_scores(names: Sequence[str], train: Sequence[Document], cache: Path) -> dict[str, float]:
    """An encoder that cannot be had is passed over, unless none can."""
    if (plan := in_folds(in_layer(train, 0), FOLDS, test_picked=True)) is None:
        return {names[0]: 0.0}  # too little text to tell them apart
    passages, gold, folds = _sample(plan)
    scores, failures = {}, {}
    for name in names:
        settings = EncoderSettings(name=located(name), layers=LAYERS)
        try:
            vectors = list(frozen_vectors(settings, passages, cache))
        except TagloomError as error:
            failures[name] = error
            continue
        scores[name] = round(probe_f1(vectors, gold, folds), 4)
    if not scores:
        raise failures[names[0]]
    for name, failure in failures.items():
        _log.warning(tr("{name} was not tried: {failure}", name=name, failure=failure))
    return scores


def frozen_vectors(
    settings: EncoderSettings, passages: Sequence[Passage], cache: Path
) -> Iterator[NDArray[np.float32]]:
    """For each passage, (words, width) of the encoder's last layers, side by side."""
    encoder = Encoder(settings.model_copy(update={"tune_layers": 0}))
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        extract(passages, encoder, cache, Path(scratch) / "vectors")
        del encoder  # or it would be in memory beside the vectors
        store = VectorStore(Path(scratch) / "vectors")
        yield from (store.read(each).astype(np.float32) for each in passages)


def best_encoder(scores: Mapping[str, float]) -> str:
    first = next(iter(scores))
    return max(scores, key=lambda name: scores[name] + CLEAR_LEAD * (name == first))


def _sample(plan: Resampling) -> tuple[list[Passage], list[tuple[Span, ...]], NDArray[np.intp]]:
    """Sentences in their order, drawn by hash, so that more text changes few of them."""
    passages: list[Passage] = [tuple(sentence.words) for sentence in sentences_of(plan.train)]
    drawn = sorted(range(len(passages)), key=lambda at: content_key(passages[at]))
    before = np.cumsum([0, *(len(passages[at]) for at in drawn)])
    kept = sorted(at for at, words in zip(drawn, before, strict=False) if words < SAMPLE_WORDS)
    gold, fold_of = word_spans_of(plan.train), plan.folds
    folds = np.array([fold_of[each.id] for each in plan.train for _ in each.sentences or ()])
    return [passages[at] for at in kept], [gold[at] for at in kept], folds[kept]
