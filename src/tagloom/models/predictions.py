"""What a tagger says about a sentence, and how a split's predictions are stored."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, combinations, groupby, pairwise
from operator import attrgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tagloom.core.files import atomic_path
from tagloom.models.lattice import (
    Indices,
    Scores,
    begins_span,
    best_paths,
    continues_span,
    label_numbers,
    legal_starts,
    legal_transitions,
)
from tagloom.text.document import Document, Span, sentences_of, unchecked_by_sentence
from tagloom.text.store import load_documents, save_documents
from tagloom.text.tags import spans_to_tags
from tagloom.text.words import in_layer, with_word_spans, word_spans_of

FORMAT_VERSION = 1
LEAST_LEAD = 0.2

Twins = Sequence[tuple[str, str]]  # pairs of labels, each in alphabetical order
_range_of = attrgetter("start", "end")


@dataclass(frozen=True, slots=True)
class SentencePrediction:
    """Word spans with raw scores, and the marginals behind them."""

    spans: tuple[Span, ...]
    marginals: NDArray[np.float32]  # (words, tags), in the order of `tag_set`
    dissent: NDArray[np.float32] | None = None  # (words,): the share of views outvoted
    # Where spans nest: the deeper layers. `spans` has theirs too, and `marginals` do not.
    inner: tuple["SentencePrediction", ...] = ()
    vectors: NDArray[np.float16] | None = None  # (words, width), for its tagger's head for details

    def layer(self, depth: int) -> "SentencePrediction":
        """For its marginals. Past the deepest layer, that one holds."""
        return (self, *self.inner)[min(depth, len(self.inner))]


def from_spans(spans: Sequence[Span], length: int, tags: Sequence[str]) -> SentencePrediction:
    """A span's tags get its score as their probability, and O gets the rest."""
    rest = sorted(spans, key=lambda span: (span.start - span.end, span))
    layers: list[SentencePrediction] = []
    while rest or not layers:
        marginals, shown = np.zeros((length, len(tags)), np.float32), list[Span]()
        # As in training, a layer repeats the one above wherever it has no span of its own.
        for span in (*rest, *(layers[-1].spans if layers else ())):
            if not any(map(span.overlaps, shown)):
                shown.append(span)
                own = spans_to_tags([span], length)[span.start : span.end]
                marginals[range(span.start, span.end), list(map(tags.index, own))] = span.score or 0
        marginals[:, 0] = 1 - marginals.sum(axis=1)
        layers.append(SentencePrediction(tuple(sorted(shown)), marginals))
        rest = [span for span in rest if span not in shown]
    return replace(layers[0], spans=tuple(sorted(spans)), inner=tuple(layers[1:]))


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


def _strays(path: Indices, lengths: Sequence[int]) -> NDArray[np.bool_]:
    """The I tags that continue no span of their label."""
    before = np.roll(path, 1)
    before[np.cumsum(lengths) - lengths] = 0
    return np.asarray(continues_span(path) & (label_numbers(before) != label_numbers(path)))


def along_paths(
    path: Indices, marginals: NDArray[np.float32], lengths: Sequence[int], tags: Sequence[str]
) -> list[SentencePrediction]:
    """For sentences end to end: `tags_to_spans` and `with_raw_scores`, all at once."""
    path, words, edges = path - _strays(path, lengths), np.arange(len(path)), np.cumsum(lengths)
    starts = np.flatnonzero(begins_span(path))
    breaks = np.append(np.flatnonzero(~continues_span(path)), len(path))
    ends = breaks[np.searchsorted(breaks, starts, side="right")]
    owners = np.searchsorted(edges, starts, side="right")
    links = np.append(marginals[words, path], np.float32(1))
    weakest = np.minimum.reduceat(links, np.stack([starts, ends], axis=1).ravel())[::2]
    goes_on = marginals[np.minimum(ends, len(path) - 1), path[starts] + 1] * (ends < edges[owners])
    scores, shifts = np.minimum(weakest, 1 - goes_on).clip(0, 1), (edges - lengths)[owners]
    spans: list[list[Span]] = [[] for _ in lengths]
    columns = (owners, starts - shifts, ends - shifts, path[starts], scores)
    for owner, start, end, tag, score in zip(*(each.tolist() for each in columns), strict=True):
        spans[owner].append(Span(start, end, tags[tag][2:], round(score, 4)))
    ranges = zip(spans, pairwise(accumulate(lengths, initial=0)), strict=True)
    return [SentencePrediction(tuple(own), marginals[start:end]) for own, (start, end) in ranges]


@cache
def _rules(tags: tuple[str, ...]) -> tuple[Scores, Scores]:
    return legal_transitions(tags), legal_starts(tags)


def decoded(
    marginals: NDArray[np.float32], lengths: Sequence[int], tags: Sequence[str]
) -> list[SentencePrediction]:
    """The best legal path through each sentence's marginals. Mostly it is each word's best tag."""
    path, owners = marginals.argmax(axis=1), np.repeat(np.arange(len(lengths)), lengths)
    illegal = np.bincount(owners[_strays(path, lengths)], minlength=len(lengths)) > 0
    if illegal.any():
        words, sizes = illegal[owners], np.asarray(lengths)[illegal].tolist()
        scores = np.log(marginals[words].astype(np.float64) + 1e-30)
        path[words] = best_paths(scores, sizes, *_rules(tuple(tags)))
    return along_paths(path, marginals, lengths, tags)


def stacked(
    layers: Sequence[Iterable[SentencePrediction]], tags: Sequence[str]
) -> Iterator[SentencePrediction]:
    """Each sentence's predictions in flat layers, as one.

    A layer repeats the one above where nothing nests, so a span is its own only as far as it
    is surer of it than that one is. That lead is the span's raw score.
    """
    for outer, *inner in zip(*layers, strict=True):
        spans = list(outer.spans)
        for above, layer in pairwise((outer, *inner)):
            new = [span for span in layer.spans if span not in spans and _lies_under(span, spans)]
            for span, seen in zip(new, with_raw_scores(new, above.marginals, tags), strict=True):
                if (lead := (span.score or 0.0) - (seen.score or 0.0)) >= LEAST_LEAD:
                    spans.append(replace(span, score=round(lead, 4)))
        yield replace(outer, spans=tuple(sorted(spans)), inner=tuple(inner)) if inner else outer


def _lies_under(span: Span, others: Iterable[Span]) -> bool:
    return any(
        span.overlaps(other) and other.end - other.start >= span.end - span.start
        for other in others
    )


def twins_of(documents: Iterable[Document]) -> Twins:
    """The pairs of labels that some span has both of."""
    pairs: set[tuple[str, str]] = set()
    for document in documents:
        for _, same in groupby(document.spans or (), _range_of):
            pairs.update(combinations([span.label for span in same], 2))
    return sorted(pairs)


def with_known_twins(found: SentencePrediction, twins: Twins) -> SentencePrediction:
    """Layers may each label one span. The surest label stays, and any that `twins` has with it."""
    if not found.inner:
        return found
    kept: list[Span] = []
    for _, same in groupby(found.spans, _range_of):
        best, *rest = sorted(same, key=lambda span: -(span.score or 0.0))
        kept += [best, *(s for s in rest if tuple(sorted((s.label, best.label))) in twins)]
    return replace(found, spans=tuple(sorted(kept)))


def _silent_on(
    labels: frozenset[str], found: SentencePrediction, tags: Sequence[str]
) -> SentencePrediction:
    if not labels:
        return found
    columns = [at for at, tag in enumerate(tags) if tag[2:] in labels]
    marginals = found.marginals.copy()
    marginals[:, 0] += marginals[:, columns].sum(axis=1)
    marginals[:, columns] = 0
    spans = tuple(span for span in found.spans if span.label not in labels)
    inner = tuple(_silent_on(labels, each, tags) for each in found.inner)
    return SentencePrediction(spans, marginals, found.dissent, inner)


def save_predictions(
    folder: Path,
    split: str,
    documents: Sequence[Document],
    tags: Sequence[str],
    found: Iterable[SentencePrediction],
) -> None:
    """Write SPLIT.jsonl, the documents with predicted spans, and SPLIT.parquet, a row a word.

    A label that a document was not checked for counts as O there. So no score, weight or
    finding that is made from these files can hold it against a tagger or a person.
    """
    # Imported here, because tagging needs this module and no Parquet.
    import pyarrow as pa
    import pyarrow.parquet as pq

    unchecked = unchecked_by_sentence(documents, [tag[2:] for tag in tags[1::2]])
    predictions = [_silent_on(*each, tags) for each in zip(unchecked, found, strict=True)]
    spans = [prediction.spans for prediction in predictions]
    save_documents(folder / f"{split}.jsonl", with_word_spans(documents, spans))
    nothing = np.empty(0, np.float32)
    columns = {}
    for depth in range(1 + max((len(each.inner) for each in predictions), default=0)):
        layer = [each.layer(depth) for each in predictions]
        marginals = np.concatenate([nothing, *(each.marginals.ravel() for each in layer)])
        dissent = [
            np.zeros(len(each.marginals), np.float32) if each.dissent is None else each.dissent
            for each in layer
        ]
        columns[_column("marginals", depth)] = pa.FixedSizeListArray.from_arrays(
            marginals, len(tags)
        )
        columns[_column("dissent", depth)] = np.concatenate([nothing, *dissent])
    about = json.dumps({"version": FORMAT_VERSION, "tags": list(tags)})
    table = pa.table(columns, metadata={"tagloom": about})
    with atomic_path(folder / f"{split}.parquet") as draft:
        pq.write_table(table, draft)


def load_spans(folder: Path, split: str) -> list[Document]:
    """Without their words, which for many runs would fill memory."""
    return [replace(each, sentences=None) for each in load_documents(folder / f"{split}.jsonl")]


def _column(name: str, depth: int) -> str:
    return f"{name}_{depth + 1}" if depth else name


def load_predictions(folder: Path, split: str) -> tuple[list[str], list[SentencePrediction]]:
    """The tags, and a prediction for each sentence, with its outermost spans alone."""
    import pyarrow.parquet as pq

    documents = load_documents(folder / f"{split}.jsonl")
    table = pq.read_table(folder / f"{split}.parquet")
    tags: list[str] = json.loads(table.schema.metadata[b"tagloom"])["tags"]
    cuts = np.cumsum([len(sentence) for sentence in sentences_of(documents)])[:-1]

    def layer(depth: int) -> Iterator[SentencePrediction]:
        stored = table[_column("marginals", depth)].combine_chunks().flatten()
        marginals = np.split(stored.to_numpy().reshape(-1, len(tags)), cuts)
        dissent = np.split(table[_column("dissent", depth)].to_numpy(), cuts)
        spans = word_spans_of(in_layer(documents, depth) if depth else documents)
        return map(SentencePrediction, spans, marginals, dissent)

    layers = zip(*map(layer, range(table.num_columns // 2)), strict=True)
    return tags, [replace(outer, inner=tuple(inner)) for outer, *inner in layers]
