"""Ranks the places where a label is most likely wrong, and says why."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from tagloom.corpus.model import Document, Sentence, Span
from tagloom.corpus.parts import SOURCE_START, place_at, source_id
from tagloom.corpus.words import character_span, word_spans_of
from tagloom.review.evidence import Evidence, Opinion, weigh
from tagloom.review.findings import Finding, Quote
from tagloom.review.phrases import PhraseIndex, folded
from tagloom.review.places import Place, PlaceFinder
from tagloom.review.pooling import Table

CONTEXT_WORDS = 15  # on each side, within the sentence
# Most labels are right, so the evidence must favour a change by this many nats to score a half.
BENEFIT_OF_DOUBT = 3.0
RARITY_WEIGHT = 0.5  # people slip where the text invites it, so the models know part of it

Indices = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class HeldOut:
    """A split, and what models that never trained on it say about its words."""

    documents: Sequence[Document]
    opinions: Sequence[Opinion]
    other: Table | None = None  # marginals of the other corpus's model, in that corpus's tags


def rank(
    splits: Mapping[str, HeldOut], tags: Sequence[str], known: Sequence[Document]
) -> list[Finding]:
    """Most suspect first. `known` holds the splits' documents, and any others to compare with."""
    reviewer = _Reviewer(tags, known)
    findings = [each for name, split in splits.items() for each in reviewer.review(name, split)]
    return sorted(findings, key=lambda finding: -finding.score)


class _Reviewer:
    def __init__(self, tags: Sequence[str], known: Sequence[Document]) -> None:
        self._labels = len(tags) // 2
        self._finder = PlaceFinder(tags)
        self._phrases = PhraseIndex(known, tags)

    def review(self, name: str, split: HeldOut) -> Iterator[Finding]:
        sentences = [(d, sentence) for d in split.documents for sentence in d.sentences or ()]
        if not sentences or not split.opinions:
            return
        rows = list(zip(sentences, word_spans_of(split.documents), strict=True))
        given = np.concatenate([self._finder.numbers(spans, len(s)) for (_, s), spans in rows])
        evidence = weigh(split.documents, given, split.opinions, split.other, self._phrases)
        first = 0
        for (document, sentence), spans in rows:
            scores = evidence.scores[first : first + len(sentence)]
            for place in self._finder.find(spans, scores):
                words, old, new = self._finder.changes(place)
                gains = scores[words, new] - scores[words, old]
                doubt = BENEFIT_OF_DOUBT + RARITY_WEIGHT * place.rarity(self._labels)
                score = float(expit(float(gains.mean()) - doubt))
                reasons = [
                    *_model_reasons(evidence, first + words, old, new),
                    *self._phrase_reasons(sentence, place),
                ]
                yield _finding(name, document, sentence, place, score, " ".join(reasons))
            first += len(sentence)

    def _phrase_reasons(self, sentence: Sentence, place: Place) -> Iterator[str]:
        words = folded(sentence)
        for span in place.suggested or place.present:
            label = span.label if place.suggested else None
            if count := self._phrases.labels_of(words[span.start : span.end])[label]:
                how = f"is labelled {label}" if label else "has no label"
                yield f"The same phrase {how} in {count:,} other place{'s' * (count > 1)}."
                return


def _model_reasons(evidence: Evidence, words: Indices, old: Indices, new: Indices) -> Iterator[str]:
    def prefers(marginals: Table) -> bool:
        return bool(marginals[words, new].sum() > marginals[words, old].sum())

    agreeing, total = sum(prefers(o.marginals) for o in evidence.opinions), len(evidence.opinions)
    if not agreeing:
        yield "No held-out model prefers the suggestion by itself."
    elif total == 1:
        yield "The held-out model prefers the suggestion."
    else:
        yield f"{agreeing} of {total} held-out models prefer{'s' * (agreeing == 1)} the suggestion."
    if dissent := max(float(opinion.dissent[words].max()) for opinion in evidence.opinions):
        yield f"Views disagree here: up to {dissent:.0%} were outvoted."
    # The other scheme may simply lack a label, so its O is no reason to remove a span.
    if evidence.other is not None and new.any() and prefers(evidence.other):
        yield "The other corpus's model prefers the suggestion."


def _as_given(document: Document, span: Span) -> Span:
    """The gold span behind a word span: in dev and test text it may stop inside a word."""
    spans = document.spans or ()
    for index in reversed(range(bisect_left(spans, span.end, key=attrgetter("start")))):
        if spans[index].label == span.label and spans[index].end > span.start:
            return spans[index]
    return span


def _finding(
    split: str, document: Document, sentence: Sentence, place: Place, score: float, reason: str
) -> Finding:
    text, shift = document.text, document.meta.get(SOURCE_START, 0)

    def quotes(spans: Sequence[Span]) -> tuple[Quote, ...]:
        return tuple(
            Quote(span.start + shift, span.end + shift, span.label, text[span.start : span.end])
            for span in spans
        )

    start, end = sentence.offsets[place.start][0], sentence.offsets[place.end - 1][1]
    shown = sentence.offsets[max(0, place.start - CONTEXT_WORDS) : place.end + CONTEXT_WORDS]
    before, after = text[shown[0][0] : start], text[end : shown[-1][1]]
    return Finding(
        score,
        place.kind,
        quotes([_as_given(document, character_span(sentence, span)) for span in place.present]),
        quotes([character_span(sentence, span) for span in place.suggested]),
        " ".join(f"{before}[[{text[start:end]}]]{after}".split()),
        reason,
        split,
        *place_at(document, start),
        source_id(document),
    )
