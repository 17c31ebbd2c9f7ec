"""What either tagger says about a sentence, and how a split's predictions are stored."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tagloom.corpus.model import Document, Span
from tagloom.corpus.store import load_documents, save_documents
from tagloom.corpus.words import with_word_spans, word_spans_of
from tagloom.files import atomic_path

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class SentencePrediction:
    """Word spans with raw scores, and the marginals behind them."""

    spans: tuple[Span, ...]
    marginals: NDArray[np.float32]  # (words, tags), in the order of `tag_set`
    dissent: NDArray[np.float32] | None = None  # (words,): the share of views outvoted


class Predictor(Protocol):
    """A trained tagger of either kind."""

    def predict_spans(self, documents: Sequence[Document]) -> list[tuple[Span, ...]]:
        """Word spans with raw scores, for each of `sentences_of(documents)`."""


def with_raw_scores(
    spans: Sequence[Span], marginals: NDArray[np.float32], tags: Sequence[str]
) -> tuple[Span, ...]:
    """Score each span by its weakest link: one of its tags, or that it ends where it does."""
    scored = []
    for span in spans:
        begin = tags.index(f"B-{span.label}")
        links = [marginals[span.start, begin], *marginals[span.start + 1 : span.end, begin + 1]]
        if span.end < len(marginals):
            links.append(1 - marginals[span.end, begin + 1])
        scored.append(replace(span, score=round(min(1.0, max(0.0, float(min(links)))), 4)))
    return tuple(scored)


def save_predictions(
    folder: Path,
    split: str,
    documents: Sequence[Document],
    tags: Sequence[str],
    predictions: Sequence[SentencePrediction],
) -> None:
    """Write SPLIT.jsonl, the documents with predicted spans, and SPLIT.parquet, a row a word."""
    # Imported here, because tagging needs this module and no Parquet.
    import pyarrow as pa
    import pyarrow.parquet as pq

    spans = [prediction.spans for prediction in predictions]
    save_documents(folder / f"{split}.jsonl", with_word_spans(documents, spans))
    nothing = np.empty(0, np.float32)
    marginals = np.concatenate([nothing, *(each.marginals.ravel() for each in predictions)])
    dissent = [
        np.zeros(len(each.marginals), np.float32) if each.dissent is None else each.dissent
        for each in predictions
    ]
    table = pa.table(
        {
            "marginals": pa.FixedSizeListArray.from_arrays(marginals, len(tags)),
            "dissent": np.concatenate([nothing, *dissent]),
        },
        metadata={"tagloom": json.dumps({"version": FORMAT_VERSION, "tags": list(tags)})},
    )
    with atomic_path(folder / f"{split}.parquet") as draft:
        pq.write_table(table, draft)


def load_predictions(folder: Path, split: str) -> tuple[list[str], list[SentencePrediction]]:
    """The tags, and a prediction for each sentence of the split."""
    import pyarrow.parquet as pq

    documents = load_documents(folder / f"{split}.jsonl")
    table = pq.read_table(folder / f"{split}.parquet")
    tags: list[str] = json.loads(table.schema.metadata[b"tagloom"])["tags"]
    marginals = table["marginals"].combine_chunks().flatten().to_numpy().reshape(-1, len(tags))
    dissent = table["dissent"].to_numpy()
    lengths = [len(sentence) for each in documents for sentence in each.sentences or ()]
    predictions, start = [], 0
    for spans, length in zip(word_spans_of(documents), lengths, strict=True):
        words = slice(start, start + length)
        predictions.append(SentencePrediction(spans, marginals[words], dissent[words]))
        start += length
    return tags, predictions
